# find_package(Weft) gives weft_add_plugin() and these targets:
#   Weft::sdk      the headers, which weft_add_plugin() links
#   Weft::support  files, tables, arrays, images and plots; needs the development files of zlib, libzip, stb,
#                  TurboJPEG and libexif
#   Weft::weft     the program, for tests
if(TARGET Weft::sdk)
  return()
endif()
get_filename_component(Weft_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Weft::sdk INTERFACE IMPORTED)
set_target_properties(Weft::sdk PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Weft_PREFIX}/include")
# A plugin in C needs abi.h alone.
if(CMAKE_CXX_COMPILER_LOADED)
  include(CMakeFindDependencyMacro)
  find_dependency(Eigen3 NO_MODULE)
  set_target_properties(Weft::sdk PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_20 INTERFACE_LINK_LIBRARIES Eigen3::Eigen)
endif()

add_library(Weft::support STATIC IMPORTED)
set_target_properties(Weft::support PROPERTIES IMPORTED_LOCATION "${Weft_PREFIX}/lib/libweft_support.a"
  INTERFACE_LINK_LIBRARIES "Weft::sdk;z;zip;stb;turbojpeg;exif" INTERFACE_LINK_OPTIONS LINKER:--as-needed)

add_executable(Weft::weft IMPORTED)
set_target_properties(Weft::weft PROPERTIES IMPORTED_LOCATION "${Weft_PREFIX}/bin/weft")

include("${CMAKE_CURRENT_LIST_DIR}/WeftPlugin.cmake")
