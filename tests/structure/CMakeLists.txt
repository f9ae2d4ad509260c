weft_add_test(structure
  grid_test.cpp
  hops_test.cpp
  layers_test.cpp
  pipelines_test.cpp
  readers_test.cpp
  ${PROJECT_SOURCE_DIR}/plugins/structure/grid/geometry.cpp
)
