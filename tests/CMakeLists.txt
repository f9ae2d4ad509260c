find_package(Catch2 REQUIRED)
include(${Catch2_DIR}/Catch.cmake)

add_library(weft_test_main STATIC support/main.cpp support/files.cpp support/command.cpp
  support/engine.cpp support/probe.cpp support/reference.cpp)
target_include_directories(weft_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(weft_test_main PUBLIC Catch2::Catch2 Weft::sdk weft_runtime)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the product, so optimising their own code would only slow the build.
target_compile_options(weft_test_main PUBLIC -O0)

# weft_add_test(NAME SOURCE...) builds test_NAME and registers its cases with ctest as "NAME: sentence".
function(weft_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE weft_test_main)
  catch_discover_tests(test_${name} TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)
endfunction()

weft_add_subdirectories()
