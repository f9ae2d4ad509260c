weft_add_layer(compile weft_pipeline)
