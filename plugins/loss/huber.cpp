#include <weft/node.hpp>

namespace {

struct Huber {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The mean over all elements of d^2 / 2 for a difference d within `delta`, growing linearly beyond. Outliers "
        "sway it less than they do the squared error.");
    node.input("prediction", weft::f32);
    node.input("target", weft::f32);
    node.number("delta", "Where the parabola becomes a line.").by_default(1).range(1e-30, 1e30);
    node.output("loss", weft::f32, weft::scalar);
    node.example(R"({"a": {"type": "core.random", "shape": ["$n", 2]}, "b": {"type": "core.random", "shape": ["$n", 2]},
                     "huber": {"type": "loss.huber", "in": ["a", "b"], "delta": 0.5}})");
  }

  void shapes(weft::Shapes& shapes) {
    shapes.split_elementwise();
    share = 1.0F / static_cast<float>(shapes.input(0).size());
    delta = static_cast<float>(shapes.number("delta"));
  }

  void forward(weft::In prediction, weft::In target, weft::Out loss) const {
    const auto distance = (prediction.array() - target.array()).abs();
    loss.scalar() += share * (distance.min(delta) * (distance - 0.5F * distance.min(delta))).sum();
  }

  void backward(weft::In prediction, weft::In target, weft::InGrad d_loss, weft::OutGrad d_prediction,
                weft::OutGrad d_target) const {
    const auto slope = (share * d_loss.scalar()) * (prediction.array() - target.array()).min(delta).max(-delta);
    if (d_prediction) d_prediction.array() += slope;
    if (d_target) d_target.array() -= slope;
  }

  float share = 0, delta = 0;
};

}  // namespace

WEFT_NODE(Huber, "loss.huber");
