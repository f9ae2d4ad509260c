// What the losses of the worst pair of points share. Point i of the prediction belongs to point i of the target.
#pragma once

#include <weft/shapes.hpp>

namespace loss {

struct PairedPoints {
  static void declare(weft::Declaration& node) {
    node.input("prediction", weft::f32, {"dimensions", "points"});
    node.input("target", weft::f32, {"dimensions", "points"});
    node.output("loss", weft::f32, weft::scalar);
  }

  static void shapes(weft::Shapes& shapes) {
    if (shapes.input(0).size() == 0) throw weft::InputError(shapes.input(0).description(), ", which holds no point");
  }

  static auto differences(const weft::Call& call, weft::Index axis) {
    return call.get<weft::In>(0).row(axis) - call.get<weft::In>(1).row(axis);
  }

  /// For each point, the sum over its coordinates of `measure(differences)`.
  template <class Measure>
  static Eigen::Map<weft::Column<float>> errors(const weft::Call& call, const Measure& measure) {
    const auto prediction = call.get<weft::In>(0);
    Eigen::Map<weft::Column<float>> sums(call.scratch().take(prediction.extent(1)), prediction.extent(1));
    sums = measure(differences(call, 0));
    for (weft::Index axis = 1; axis < prediction.extent(0); ++axis) sums += measure(differences(call, axis));
    return sums;
  }

  static constexpr auto squares = [](const auto& values) { return values.square(); };

  /// The largest error, or NaN if there is one.
  static float worst(const Eigen::Map<weft::Column<float>>& errors) { return errors.maxCoeff() + 0 * errors.sum(); }

  /// Adds `slope(differences)` at the first of the worst points.
  template <class Slope>
  static void add_at_worst(const weft::Call& call, const Eigen::Map<weft::Column<float>>& errors, const Slope& slope) {
    const weft::Index point = std::find(errors.begin(), errors.end() - 1, errors.maxCoeff()) - errors.begin();
    for (weft::Index axis = 0; axis < call.get<weft::In>(0).extent(0); ++axis) {
      const float gradient = call.get<weft::InGrad>(0).scalar() * slope(differences(call, axis)[point]);
      if (const auto d_prediction = call.get<weft::OutGrad>(0)) d_prediction.row(axis)[point] += gradient;
      if (const auto d_target = call.get<weft::OutGrad>(1)) d_target.row(axis)[point] -= gradient;
    }
  }
};

}  // namespace loss
