cmake_minimum_required(VERSION 3.22)
project(Weft VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Differentiable dataflow graphs with plugin nodes")

option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)
include(cmake/compiler.cmake)

# What users run: the program and its plugins, without the tests.
add_custom_target(product)

add_subdirectory(sdk)
add_subdirectory(engine)
add_subdirectory(plugins)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
