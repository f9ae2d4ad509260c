#include <weft/node.hpp>

#include "paired_points.hpp"

namespace {

struct SmoothMaxSquaredError : loss::PairedPoints {
  static void declare(weft::Declaration& node) {
    node.summary("The log-sum-exp of the squared distances between partners. A perfect fit gives tau ln(points).");
    PairedPoints::declare(node);
    node.number("tau", "The softness, as a squared distance.").by_default(1).range(1e-18, 1e18);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.smooth_max_squared_error", "in": {"prediction": "a", "target": "b"}}})");
  }

  explicit SmoothMaxSquaredError(const weft::Parameters& parameters)
      : tau(static_cast<float>(parameters.number("tau"))) {}

  void forward(const weft::Call& call, weft::Out loss) const {
    const auto squared = errors(call, squares);
    const float peak = worst(squared);
    loss.scalar() = peak + tau * std::log(((squared - peak) / tau).exp().sum());
  }

  void backward(const weft::Call& call, weft::In prediction, weft::InGrad d_loss, weft::OutGrad d_prediction,
                weft::OutGrad d_target) const {
    auto shares = errors(call, squares);
    shares = ((shares - shares.maxCoeff()) / tau).exp();
    shares *= 2 * d_loss.scalar() / shares.sum();
    for (weft::Index axis = 0; axis < prediction.extent(0); ++axis) {
      if (d_prediction) d_prediction.row(axis) += shares * differences(call, axis);
      if (d_target) d_target.row(axis) -= shares * differences(call, axis);
    }
  }

  float tau;
};

}  // namespace

WEFT_NODE(SmoothMaxSquaredError, "loss.smooth_max_squared_error");
