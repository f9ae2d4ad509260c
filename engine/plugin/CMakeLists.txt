weft_add_layer(plugin Boost::headers TBB::tbb ${CMAKE_DL_LIBS})
target_compile_definitions(weft_plugin PRIVATE BOOST_DLL_USE_STD_FS)
