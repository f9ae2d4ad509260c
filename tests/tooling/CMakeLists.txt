# Every plugin of the build passes the harness.
file(GLOB plugin_lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugins/*/CMakeLists.txt)
foreach(list IN LISTS plugin_lists)
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME plugin)
  add_test(NAME "tooling: every node of ${plugin} passes the harness"
    COMMAND weft plugin test $<TARGET_FILE:${plugin}_plugin> --samples ${PROJECT_SOURCE_DIR}/tests/samples)
endforeach()
