set(WEFT_ARCH native CACHE STRING "The -march that plugins are compiled for")
set(WEFT_LEVELS "" CACHE STRING "Further builds of each plugin, such as x86-64-v3;x86-64-v4")
set(WEFT_COLD_PLUGINS "" CACHE STRING "Plugins that gain nothing from those")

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
  # GCC 12 reports false uninitialised and out-of-bounds reads inside its own AVX-512 intrinsics and strings.
  # Its unroll-and-jam moves the sums of an outer loop out of their registers.
  set(gcc_options -fno-gnu-unique -fno-loop-unroll-and-jam -Wno-maybe-uninitialized -Wno-uninitialized -Wno-array-bounds -Wno-restrict
    -Wno-stringop-overflow -Wno-stringop-overread)
  target_compile_options(${target} PRIVATE -march=${WEFT_ARCH} -fno-math-errno -ffp-contract=fast
    $<$<CONFIG:Release>:-O3> "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gcc_options}>")
  # One exported symbol: two plugins can then hold different builds of Eigen or of the standard library.
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  if(NOT name IN_LIST WEFT_COLD_PLUGINS)
    foreach(level IN LISTS WEFT_LEVELS)
      # At the end of the folder, the target has all its settings.
      cmake_language(EVAL CODE "cmake_language(DEFER CALL weft_add_level ${target} ${level})")
    endforeach()
  endif()
endfunction()

# Builds a plugin again as LEVEL/NAME.so, which the loader prefers on a processor of that level.
function(weft_add_level plugin level)
  set(target ${plugin}_${level})
  add_library(${target} MODULE)
  foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS PREFIX
      OUTPUT_NAME C_VISIBILITY_PRESET CXX_VISIBILITY_PRESET VISIBILITY_INLINES_HIDDEN)
    get_property(value TARGET ${plugin} PROPERTY ${property})
    string(REPLACE -march=${WEFT_ARCH} -march=${level} value "${value}")
    set_property(TARGET ${target} PROPERTY ${property} "${value}")
  endforeach()
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:${plugin}>/${level})
endfunction()
