#include <weft/node.hpp>

namespace {

struct Swish {
  static void declare(weft::Declaration& node) {
    node.summary("x sigmoid(slope x), with a learned slope.");
    node.input("x", weft::f32, {"items", "..."});
    node.output("y", weft::f32, {"items", "..."});
    node.weight("slope", weft::scalar, weft::Init::constant(1));
    node.independent_along("items");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 8]},
                     "y": {"type": "PLUGIN_NAME.swish", "in": "x"}})");
  }

  static void forward(weft::In x, weft::Weight slope, weft::Out y) {
    y.array() = x.array() * (slope.scalar() * x.array()).logistic();
  }

  // It adds to each gradient that is wanted.
  static void backward(weft::In x, weft::Weight slope, weft::InGrad d_y, weft::OutGrad d_x, weft::WeightGrad d_slope) {
    const auto gate = (slope.scalar() * x.array()).logistic();
    const auto through_gate = d_y.array() * x.array() * gate * (1 - gate);
    if (d_x) d_x.array() += d_y.array() * gate + slope.scalar() * through_gate;
    if (d_slope) d_slope.scalar() += (x.array() * through_gate).sum();
  }
};

}  // namespace

WEFT_NODE(Swish, "PLUGIN_NAME.swish");
