find_package(pugixml REQUIRED)

# Geometry and file formats know nothing of nodes, so tests and fuzzers link them directly.
file(GLOB geometry_sources CONFIGURE_DEPENDS geometry/*.cpp formats/*.cpp)
add_library(curves_geometry STATIC ${geometry_sources})
target_include_directories(curves_geometry PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(curves_geometry PUBLIC Weft::support PRIVATE pugixml::pugixml)
# The exact predicates rely on every sum and product being rounded.
target_compile_options(curves_geometry PRIVATE -ffp-contract=off -fno-math-errno)
set_source_files_properties(formats/svg_path.cpp PROPERTIES COMPILE_DEFINITIONS BOOST_BIND_GLOBAL_PLACEHOLDERS)

file(GLOB node_sources CONFIGURE_DEPENDS layers/*.cpp targets/*.cpp design/*.cpp family/*.cpp
  surfaces/*.cpp export/*.cpp)
weft_add_plugin(curves ${node_sources})
target_link_libraries(curves_plugin PRIVATE curves_geometry)
# Alone, the hottest loops do not share the compiler's inlining budget with other files.
set_source_files_properties(layers/min_max.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
