weft_add_test(io array_nodes_test.cpp image_nodes_test.cpp)
target_link_libraries(test_io PRIVATE Weft::support)
