set(WEFT_ARCH native CACHE STRING "The -march that plugins are compiled for")

# weft_add_plugin(NAME SOURCE...) builds the plugin NAME.so as the target NAME_plugin.
function(weft_add_plugin name)
  set(target ${name}_plugin)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE Weft::sdk)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(WEFT_PLUGIN_OUTPUT_DIRECTORY)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WEFT_PLUGIN_OUTPUT_DIRECTORY})
  endif()
  if(TARGET product)
    add_dependencies(product ${target})
  endif()
  # GCC 12 reports false uninitialised and out-of-bounds reads inside its own AVX-512 intrinsics and strings.
  set(gcc_options -fno-gnu-unique -Wno-maybe-uninitialized -Wno-uninitialized -Wno-array-bounds -Wno-restrict
    -Wno-stringop-overflow -Wno-stringop-overread)
  target_compile_options(${target} PRIVATE -march=${WEFT_ARCH} -fno-math-errno -ffp-contract=fast
    $<$<CONFIG:Release>:-O3> "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gcc_options}>")
  # One exported symbol: two plugins can then hold different builds of Eigen or of the standard library.
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
endfunction()
