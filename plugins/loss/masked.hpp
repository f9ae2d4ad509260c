// What the losses and metrics over a changing set of classes share.
#pragma once

#include <weft/node.hpp>

namespace loss {

inline void declare_masked_inputs(weft::Declaration& node) {
  node.input("scores", weft::f32, {"batch", "classes"}).about("Logits.");
  node.input("mask", weft::f32, {"batch", "classes"}).about("0 for the classes that an item cannot have.");
  node.input("target", weft::i32, {"batch"});
  node.independent_along("batch");
}

/// The item's target, which its mask must allow.
inline weft::Index allowed_target(const weft::Call& call, weft::In mask, weft::In target, weft::Index item) {
  const std::int32_t label = target.data<std::int32_t>()[item];
  if (label < 0 || label >= mask.extent(1) || mask.row(item)[label] == 0) {
    throw weft::InputError("the target of item ", call.first_item() + item, " is ", label,
                           ", which its mask does not allow");
  }
  return label;
}

}  // namespace loss

#define EXAMPLE_MASKED                                                      \
  R"({"scores": {"type": "core.random", "shape": ["$n", 6]},)"              \
  R"( "mask": {"type": "core.constant", "values": 1, "shape": ["$n", 6]},)" \
  R"( "target": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": 6},)"
