weft_add_test(report report_test.cpp)
target_link_libraries(test_report PRIVATE weft_report)
