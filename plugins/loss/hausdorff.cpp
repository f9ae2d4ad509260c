#include <weft/node.hpp>

#include "point_sets.hpp"

namespace {

struct Hausdorff : loss::NearestPairs {
  static void declare(weft::Declaration& node) {
    node.summary("The greatest distance from a point of either set to the nearest point of the other.");
    NearestPairs::declare(node);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.hausdorff", "in": {"prediction": "a", "target": "b"}}})");
  }

  void forward(const weft::Call& call, weft::Out loss) const {
    const auto [from_prediction, from_target] = match(call);
    loss.scalar() = std::sqrt(std::max(from_prediction.maxCoeff(), from_target.maxCoeff()));
  }

  static void backward(weft::In prediction, weft::In target, weft::Result, weft::Result nearest_target,
                       weft::Result nearest_prediction, weft::InGrad d_loss, weft::OutGrad d_prediction,
                       weft::OutGrad d_target) {
    const loss::PairGradient gradient(weft::ConstView(prediction), weft::ConstView(target), d_prediction, d_target);
    const auto targets = nearest_target.span<std::int32_t>(), predictions = nearest_prediction.span<std::int32_t>();
    float farthest = 0;
    std::pair<weft::Index, weft::Index> deciding;
    const auto consider = [&](weft::Index predicted, weft::Index wanted) {
      if (const float squared = gradient.squared_distance(predicted, wanted); squared > farthest) {
        farthest = squared;
        deciding = {predicted, wanted};
      }
    };
    for (weft::Index point = 0; point < std::ssize(targets); ++point) consider(point, targets[point]);
    for (weft::Index point = 0; point < std::ssize(predictions); ++point) consider(predictions[point], point);
    if (farthest > 0) gradient.add(deciding.first, deciding.second, d_loss.scalar() / std::sqrt(farthest));
  }
};

}  // namespace

WEFT_NODE(Hausdorff, "loss.hausdorff");
