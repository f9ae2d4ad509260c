weft_add_test(curves
  airfoil_test.cpp
  design_test.cpp
  geometry_test.cpp
  guarantee_test.cpp
  layers_test.cpp
  losses_test.cpp
  mesh_test.cpp
  outline_test.cpp
  pipelines_test.cpp
  svg_test.cpp
)
target_link_libraries(test_curves PRIVATE curves_geometry)
