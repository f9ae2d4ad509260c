weft_add_layer(verify weft_runtime)
# Its loops must run at the machine's limit.
set_source_files_properties(machine.cpp PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
