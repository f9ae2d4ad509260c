find_package(Qhull REQUIRED)
find_package(pugixml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
weft_add_plugin(simplicial ${sources})
target_include_directories(simplicial_plugin PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(simplicial_plugin PRIVATE Weft::support Qhull::qhull_r pugixml::pugixml)
