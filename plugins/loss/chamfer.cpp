#include <weft/node.hpp>

#include "point_sets.hpp"

namespace {

struct Chamfer : loss::NearestPairs {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The mean squared distance from each predicted point to the nearest of the target, plus the same from the "
        "target.");
    NearestPairs::declare(node);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.chamfer", "in": {"prediction": "a", "target": "b"}}})");
  }

  void forward(const weft::Call& call, weft::Out loss) const {
    const auto [from_prediction, from_target] = match(call);
    loss.scalar() = from_prediction.mean() + from_target.mean();
  }

  static void backward(weft::In prediction, weft::In target, weft::Result, weft::Result nearest_target,
                       weft::Result nearest_prediction, weft::InGrad d_loss, weft::OutGrad d_prediction,
                       weft::OutGrad d_target) {
    const loss::PairGradient gradient(weft::ConstView(prediction), weft::ConstView(target), d_prediction, d_target);
    const auto targets = nearest_target.span<std::int32_t>(), predictions = nearest_prediction.span<std::int32_t>();
    const float each_predicted = 2 * d_loss.scalar() / static_cast<float>(targets.size());
    const float each_wanted = 2 * d_loss.scalar() / static_cast<float>(predictions.size());
    for (weft::Index point = 0; point < std::ssize(targets); ++point)
      gradient.add(point, targets[point], each_predicted);
    for (weft::Index point = 0; point < std::ssize(predictions); ++point)
      gradient.add(predictions[point], point, each_wanted);
  }
};

}  // namespace

WEFT_NODE(Chamfer, "loss.chamfer");
