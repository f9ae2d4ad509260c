weft_add_plugin(core linspace.cpp random.cpp constant.cpp weight.cpp split.cpp batches.cpp
  gather.cpp add.cpp multiply.cpp mean.cpp)
target_link_libraries(core_plugin PRIVATE Weft::support)
