find_package(Boost 1.74 REQUIRED CONFIG)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# weft_add_layer(NAME DEPENDENCY...) builds this folder's sources as the library weft_NAME.
function(weft_add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(weft_${name} STATIC ${sources})
  target_include_directories(weft_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(weft_${name} PUBLIC Weft::support fmt::fmt ${ARGN})
endfunction()

weft_add_subdirectories()
