weft_add_test(sdk array_test.cpp file_test.cpp plot_test.cpp table_test.cpp)
target_link_libraries(test_sdk PRIVATE Weft::support)
