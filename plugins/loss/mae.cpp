#include <weft/node.hpp>

namespace {

struct MeanAbsoluteError {
  static void declare(weft::Declaration& node) {
    node.summary("The mean over all elements of the absolute difference. The shapes must be equal.");
    node.input("prediction", weft::f32);
    node.input("target", weft::f32);
    node.output("loss", weft::f32, weft::scalar);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.mae", "in": {"prediction": "a", "target": "b"}}})");
  }

  void shapes(weft::Shapes& shapes) {
    shapes.split_elementwise();
    share = 1.0F / static_cast<float>(shapes.input(0).size());
  }

  void forward(weft::In prediction, weft::In target, weft::Out loss) const {
    loss.scalar() += share * (prediction.array() - target.array()).abs().sum();
  }

  void backward(weft::In prediction, weft::In target, weft::InGrad d_loss, weft::OutGrad d_prediction,
                weft::OutGrad d_target) const {
    const auto slope = share * d_loss.scalar() * (prediction.array() - target.array()).sign();
    if (d_prediction) d_prediction.array() += slope;
    if (d_target) d_target.array() -= slope;
  }

  float share = 0;
};

}  // namespace

WEFT_NODE(MeanAbsoluteError, "loss.mae");
