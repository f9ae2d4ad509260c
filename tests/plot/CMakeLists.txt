weft_add_test(plot plot_nodes_test.cpp)
