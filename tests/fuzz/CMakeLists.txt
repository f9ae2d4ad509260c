# tests/fuzz/run builds this with clang. Other builds only know of it, so that it is linted.
find_package(Qhull REQUIRED)
find_package(pugixml REQUIRED)

# A plugin exports none of its functions, so its parsers are compiled in.
set(parsers
  simplicial/complex/complex.cpp
  simplicial/complex/lists.cpp
  simplicial/complex/triangulation.cpp
  simplicial/complex/vertex_names.cpp
  simplicial/tracks/tracks.cpp
  simplicial/walks/walk_lists.cpp
  simplicial/walks/walks.cpp
  structure/graph/graph_files.cpp
  structure/names.cpp
  structure/series/series_file.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/plugins/)
list(APPEND parsers ${PROJECT_SOURCE_DIR}/engine/batch/axes.cpp ${PROJECT_SOURCE_DIR}/engine/batch/sweep.cpp)
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cpp ${parsers})
# Otherwise clang-tidy would check the parsers a second time.
if(NOT CMAKE_BUILD_TYPE STREQUAL Fuzz)
  set_property(TARGET fuzz PROPERTY SOURCES fuzz.cpp)
endif()
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/plugins/simplicial)
target_link_libraries(fuzz PRIVATE weft_runtime Weft::sdk curves_geometry Qhull::qhull_r pugixml::pugixml)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
