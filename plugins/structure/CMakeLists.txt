weft_add_plugin(structure
  chain/chain_hop.cpp
  chain/chain_node.cpp
  chain/reciprocal.cpp
  graph/generate_nodes_node.cpp
  graph/graph_files.cpp
  graph/graph_node.cpp
  graph/links.cpp
  graph/links_node.cpp
  graph/read_graph_node.cpp
  graph/read_nodes_node.cpp
  graph/write_classes_node.cpp
  grid/generate_images_node.cpp
  grid/geometry.cpp
  grid/grid_node.cpp
  grid/matrix.cpp
  grid/padding.cpp
  grid/plot_packings_node.cpp
  grid/plot_patches_node.cpp
  grid/pooling.cpp
  grid/reduction.cpp
  grid/settings.cpp
  grid/unfold_node.cpp
  head/taylor_node.cpp
  hops/propagating_node.cpp
  hops/propagation.cpp
  names.cpp
  series/generate_series_node.cpp
  series/read_series_node.cpp
  series/report_forecast_node.cpp
  series/series_file.cpp
  series/windows_node.cpp
  write_matrix_node.cpp
)
target_link_libraries(structure_plugin PRIVATE Weft::support)
# Alone, the hottest loops do not share the compiler's inlining budget with other files.
set_source_files_properties(grid/reduction.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
