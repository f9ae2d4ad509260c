# Every plugin of the build passes the harness.
file(GLOB plugin_lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugins/*/CMakeLists.txt)
foreach(list IN LISTS plugin_lists)
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME plugin)
  add_test(NAME "tooling: every node of ${plugin} passes the harness"
    COMMAND weft plugin test $<TARGET_FILE:${plugin}_plugin> --samples ${PROJECT_SOURCE_DIR}/tests/samples)
endforeach()

# Each of these plugins lies in a folder of its own, where only a test looks.
set(WEFT_LEVELS "")
set(WEFT_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/examples)
add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples examples)

set(WEFT_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/planted)
weft_add_plugin(planted planted.cpp)
target_compile_options(planted_plugin PRIVATE -O0)

set(fixtures example_plugin plain_plugin planted_plugin)
foreach(flaw dependency entry name symbol version)
  set(WEFT_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/broken_${flaw})
  weft_add_plugin(broken_${flaw} broken.c)
  target_compile_definitions(broken_${flaw}_plugin PRIVATE BROKEN_${flaw})
  list(APPEND fixtures broken_${flaw}_plugin)
endforeach()
add_library(out_of_reach SHARED broken.c)
target_link_libraries(out_of_reach PRIVATE Weft::sdk)
target_link_libraries(broken_dependency_plugin PRIVATE -Wl,--no-as-needed out_of_reach)
set_target_properties(broken_dependency_plugin PROPERTIES SKIP_BUILD_RPATH ON)

weft_add_test(tooling abi_test.cpp catalog_test.cpp docs_test.cpp harness_test.cpp install_test.cpp loader_test.cpp
  pipeline_tools_test.cpp)
target_link_libraries(test_tooling PRIVATE weft_picture)
add_dependencies(test_tooling ${fixtures})

add_custom_target(node_reference VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env --unset=WEFT_PLUGIN_PATH $<TARGET_FILE:weft> nodes --markdown
    > ${PROJECT_SOURCE_DIR}/docs/nodes.md)
add_dependencies(node_reference product)
