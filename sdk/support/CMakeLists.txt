find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(libexif REQUIRED IMPORTED_TARGET GLOBAL libexif)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_support STATIC ${sources})
add_library(Weft::support ALIAS weft_support)
target_include_directories(weft_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk/include> PRIVATE .)
target_link_libraries(weft_support PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::libzip PkgConfig::stb
  PkgConfig::libexif PkgConfig::turbojpeg)
# A plugin that reads no npz or image should not pay for loading those libraries.
target_link_options(weft_support INTERFACE LINKER:--as-needed)
