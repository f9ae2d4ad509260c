weft_add_test(simplicial complexes.cpp layers.cpp walks.cpp tracks.cpp pipelines.cpp)
