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

class Targets {
 public:
  Targets(const weft::Call& call, weft::In mask, weft::In target)
      : classes(mask.extent(1)),
        first_item_(call.first_item()),
        mask_(mask.data()),
        labels_(target.data<std::int32_t>()) {}

  /// The item's target, which its mask must allow.
  weft::Index operator[](weft::Index item) const {
    const std::int32_t label = labels_[item];
    if (label < 0 || label >= classes || mask_[item * classes + label] == 0) refuse(item);
    return label;
  }

  weft::Index classes;

 private:
  [[noreturn, gnu::cold]] void refuse(weft::Index item) const {
    throw weft::InputError("the target of item ", first_item_ + item, " is ", labels_[item],
                           ", which its mask does not allow");
  }

  weft::Index first_item_;
  const float* mask_;
  const std::int32_t* labels_;
};

}  // namespace loss

#define EXAMPLE_MASKED                                                      \
  R"({"scores": {"type": "core.random", "shape": ["$n", 6]},)"              \
  R"( "mask": {"type": "core.constant", "values": 1, "shape": ["$n", 6]},)" \
  R"( "target": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": 6},)"
