cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug")
project(WeftExamples LANGUAGES C CXX)

if(NOT TARGET Weft::sdk)
  find_package(Weft REQUIRED)
endif()

weft_add_plugin(example lion.cpp low_rank.cpp positive_linear.cpp)
weft_add_plugin(plain softsign.c)
