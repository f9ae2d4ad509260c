weft_add_test(batch cluster.cpp faults.cpp lab.cpp page.cpp repeat.cpp resume.cpp slurm.cpp stored.cpp sweep_file.cpp)
target_link_libraries(test_batch PRIVATE weft_batch)

# Not through weft_add_plugin, since it is no part of the product.
add_library(trouble_plugin MODULE trouble.cpp)
target_link_libraries(trouble_plugin PRIVATE Weft::sdk)
target_compile_options(trouble_plugin PRIVATE -O0)
set_target_properties(trouble_plugin PROPERTIES PREFIX "" OUTPUT_NAME trouble LIBRARY_OUTPUT_DIRECTORY plugins)
add_dependencies(test_batch trouble_plugin weft)
