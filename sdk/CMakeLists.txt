find_package(Eigen3 REQUIRED NO_MODULE)

add_library(weft_sdk INTERFACE)
add_library(Weft::sdk ALIAS weft_sdk)
target_include_directories(weft_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(weft_sdk INTERFACE cxx_std_20)
target_link_libraries(weft_sdk INTERFACE Eigen3::Eigen)

include(cmake/WeftPlugin.cmake)
add_subdirectory(support)
