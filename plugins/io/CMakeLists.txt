weft_add_plugin(io
  class_folders.cpp
  data_set.cpp
  image_dataset.cpp
  read_array.cpp
  read_images.cpp
  write_array.cpp)
target_link_libraries(io_plugin PRIVATE Weft::support PkgConfig::stb)
