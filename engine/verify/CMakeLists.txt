weft_add_layer(verify weft_runtime)
