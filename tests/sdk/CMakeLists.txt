weft_add_test(sdk array_test.cpp file_test.cpp lanes_test.cpp plot_test.cpp table_test.cpp)
target_link_libraries(test_sdk PRIVATE Weft::support)
# As the plugins are compiled.
set_source_files_properties(lanes_test.cpp PROPERTIES COMPILE_OPTIONS -march=${WEFT_ARCH})
