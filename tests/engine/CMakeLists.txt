weft_add_test(engine allocation.cpp command_line.cpp errors.cpp language.cpp plans.cpp random_graphs.cpp stages.cpp)
