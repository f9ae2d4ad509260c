weft_add_plugin(optimizer schedule.cpp sgd.cpp adam.cpp)
