find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

weft_add_layer(runtime weft_compile weft_picture PkgConfig::xxhash)
# The sums of the lanes' gradients must be vectorised.
set_source_files_properties(program.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
