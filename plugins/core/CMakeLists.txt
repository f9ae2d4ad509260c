weft_add_plugin(core linspace.cpp random.cpp constant.cpp weight.cpp split.cpp batches.cpp
  gather.cpp add.cpp multiply.cpp mean.cpp
  activation.cpp
  batch_norm.cpp
  bias.cpp
  concatenate.cpp
  densify.cpp
  dropout.cpp
  layer_norm.cpp
  linear.cpp
  pooled_gradient.cpp
  product.cpp
  reshape.cpp
  sparse_dropout.cpp
  sparsify.cpp
  transpose.cpp
)
target_link_libraries(core_plugin PRIVATE Weft::support)
# Alone, the hottest loops do not share the compiler's inlining budget with other files.
set_source_files_properties(product.cpp pooled_gradient.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
