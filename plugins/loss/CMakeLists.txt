weft_add_plugin(loss
  mse.cpp
)
