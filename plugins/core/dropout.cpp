#include <weft/node.hpp>

#include "dropout_mask.hpp"

namespace {

struct Dropout {
  static void declare(weft::Declaration& node) {
    node.summary("In training, sets random elements to 0 and scales up the others. Otherwise it changes nothing.");
    node.input("x", weft::f32, {"items", "..."});
    core::DropoutMask::declare(node);
    node.output("y", weft::f32, {"items", "..."});
    node.independent_along("items");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]},
                     "thinned": {"type": "core.dropout", "in": "x", "rate": 0.2}})");
  }

  explicit Dropout(const weft::Parameters& parameters) : mask(parameters) {}

  void forward(const weft::Call& call, weft::In x, weft::Out y) const {
    mask.apply<false>(call, call.first_item() * x.product(1, x.rank()), x.size(), x.data(), y.data());
  }

  void backward(const weft::Call& call, weft::InGrad d_y, weft::OutGrad d_x) const {
    mask.apply<true>(call, call.first_item() * d_y.product(1, d_y.rank()), d_y.size(), d_y.data(), d_x.data());
  }

  core::DropoutMask mask;
};

}  // namespace

WEFT_NODE(Dropout, "core.dropout");
