weft_add_layer(runtime weft_compile)
# The sums of the lanes' gradients must be vectorised.
set_source_files_properties(program.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
