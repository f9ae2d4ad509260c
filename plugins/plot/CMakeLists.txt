weft_add_plugin(plot
  confusion.cpp
  curves.cpp
  images.cpp
  lines.cpp)
target_link_libraries(plot_plugin PRIVATE Weft::support)
