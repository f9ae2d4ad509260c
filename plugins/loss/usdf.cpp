#include <weft/node.hpp>

#include "point_sets.hpp"

namespace {

using loss::Index;
using loss::Points;
using loss::PointTree;

/// The distance from each node of the grid to the nearest point of one of the two sets.
struct Field {
  Eigen::Vector2f offset(Index node) const {
    return {grid.at(0, node) - points.at(0, nearest[node]), grid.at(1, node) - points.at(1, nearest[node])};
  }

  Points grid, points;
  const std::int32_t* nearest;
};

struct DistanceFields : loss::PointSets {
  static void declare(weft::Declaration& node) {
    node.summary("The mean squared difference between the unsigned distance fields of two plane curves, on a grid.");
    PointSets::declare(node);
    node.integer("resolution", "Nodes along each side of the grid.").by_default(32).range(2, 4096);
    node.numbers(
            "box",
            "[x low, y low, x high, y high]; by default the box around both sets, whose motion the gradient includes.")
        .optional();
    node.output("nearest_prediction", weft::i32).about("For each node of the grid, row by row.");
    node.output("nearest_target", weft::i32);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.usdf", "in": {"prediction": "a", "target": "b"}}})");
  }

  explicit DistanceFields(const weft::Parameters& parameters)
      : resolution(parameters.integer("resolution")), box(parameters.numbers("box")) {
    if (parameters.has("box") && (box.size() != 4 || box[0] >= box[2] || box[1] >= box[3])) {
      throw weft::ParameterError("box", "must be [x low, y low, x high, y high]");
    }
  }

  void shapes(weft::Shapes& shapes) {
    if (shapes.extent("dimensions") != 2)
      throw weft::InputError(shapes.input(0).description(), " but must be [2, points]");
    PointSets::shapes(shapes);
    for (const int port : {1, 2}) shapes.output(port, weft::i32, {resolution * resolution});
  }

  float fraction(Index axis, Index node) const {
    return static_cast<float>(axis == 0 ? node % resolution : node / resolution) / static_cast<float>(resolution - 1);
  }

  Points grid_around(const weft::Call& call, weft::ConstView prediction, weft::ConstView target) const {
    const Index count = resolution * resolution;
    float* nodes = call.scratch().take(2 * count);
    for (Index axis = 0; axis < 2; ++axis) {
      const auto x = prediction.row(axis), y = target.row(axis);
      const float low = box.empty() ? std::min(x.minCoeff(), y.minCoeff()) : static_cast<float>(box[axis]);
      const float high = box.empty() ? std::max(x.maxCoeff(), y.maxCoeff()) : static_cast<float>(box[axis + 2]);
      for (Index node = 0; node < count; ++node)
        nodes[axis * count + node] = std::lerp(low, high, fraction(axis, node));
    }
    return {nodes, 2, count};
  }

  void forward(const weft::Call& call, weft::In prediction, weft::In target, weft::Out loss,
               weft::Out nearest_prediction, weft::Out nearest_target) const {
    if (!are_finite(prediction, target)) {
      loss.scalar() = NAN;
      nearest_prediction.array<std::int32_t>().setZero();
      nearest_target.array<std::int32_t>().setZero();
      return;
    }
    const Points grid = grid_around(call, prediction, target);
    const PointTree nodes(grid, call.scratch().take<PointTree::Leaf>(PointTree::leaves_of_memory(grid.count)));
    const Trees both = trees(call, weft::ConstView(prediction), weft::ConstView(target));
    const auto squares_to = [&](const PointTree& tree, weft::Out nearest) {
      float* squares = call.scratch().take(grid.count);
      find_nearest(call, nodes, tree, nearest.data<std::int32_t>(), squares);
      return weft::Column<>::Map(squares, grid.count);
    };
    const auto predicted = squares_to(both.prediction, nearest_prediction),
               wanted = squares_to(both.target, nearest_target);
    loss.scalar() = (predicted.sqrt() - wanted.sqrt()).square().mean();
  }

  /// Passes the gradient of a side of the box to the point that sets it; `sign` is -1 for the low side.
  static void move_side(const weft::Call& call, Index axis, float sign, float gradient) {
    std::array<Index, 2> points{};
    const auto extreme = [&](Index set) { return (sign * call.get<weft::In>(set).row(axis)).maxCoeff(&points[set]); };
    const Index set = extreme(0) >= extreme(1) ? 0 : 1;
    if (const auto d_set = call.get<weft::OutGrad>(set)) d_set.row(axis)[points[set]] += gradient;
  }

  void backward(const weft::Call& call, weft::In prediction, weft::In target, weft::Result,
                weft::Result nearest_prediction, weft::Result nearest_target, weft::InGrad d_loss,
                weft::OutGrad d_prediction, weft::OutGrad d_target) const {
    if (!are_finite(prediction, target)) return;
    const Points grid = grid_around(call, prediction, target);
    const Field predicted{grid, weft::ConstView(prediction), nearest_prediction.data<std::int32_t>()};
    const Field wanted{grid, weft::ConstView(target), nearest_target.data<std::int32_t>()};
    const float factor = 2 * d_loss.scalar() / static_cast<float>(grid.count);
    std::array<float, 2> d_low{}, d_high{};
    for (Index node = 0; node < grid.count; ++node) {
      const Eigen::Vector2f x = predicted.offset(node), y = wanted.offset(node);
      const float d_field = factor * (x.norm() - y.norm());
      const Eigen::Vector2f from_x = d_field * x.normalized(), from_y = d_field * y.normalized();
      for (Index axis = 0; axis < 2; ++axis) {
        if (d_prediction) d_prediction.row(axis)[predicted.nearest[node]] -= from_x[axis];
        if (d_target) d_target.row(axis)[wanted.nearest[node]] += from_y[axis];
        d_low[axis] += (1 - fraction(axis, node)) * (from_x[axis] - from_y[axis]);
        d_high[axis] += fraction(axis, node) * (from_x[axis] - from_y[axis]);
      }
    }
    for (Index axis = 0; axis < 2 && box.empty(); ++axis) {
      move_side(call, axis, -1, d_low[axis]);
      move_side(call, axis, 1, d_high[axis]);
    }
  }

  Index resolution;
  std::vector<double> box;
};

}  // namespace

WEFT_NODE(DistanceFields, "loss.usdf");
