weft_add_layer(compile weft_pipeline)
# oneTBB's flow graph casts a task that it has just destroyed, which the sanitizer would report.
set_source_files_properties(task_graph.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-fno-sanitize=vptr>)
