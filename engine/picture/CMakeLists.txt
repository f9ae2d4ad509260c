weft_add_layer(picture weft_compile)
