weft_add_test(optimizer reference.cpp)
