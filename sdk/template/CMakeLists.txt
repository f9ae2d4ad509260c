cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug")
project(PLUGIN_NAME LANGUAGES CXX)

# The Weft that wrote this file is the last resort; CMAKE_PREFIX_PATH chooses another.
find_package(Weft REQUIRED PATHS "WEFT_PREFIX")

weft_add_plugin(PLUGIN_NAME swish.cpp)

enable_testing()
add_test(NAME nodes COMMAND Weft::weft plugin test $<TARGET_FILE:PLUGIN_NAME_plugin>)
