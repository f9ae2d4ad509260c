#include <weft/node.hpp>

#include "point_sets.hpp"

namespace {

using loss::Index;
using loss::Points;
using loss::PointTree;

/// The distance from each node of the grid to one of the two sets.
struct Field {
  Field(const weft::Call& call, const PointTree& nodes, Index count, const PointTree& tree)
      : nearest(call.scratch().take<std::int32_t>(count)), distances(call.scratch().take(count), count) {
    find_nearest(call, nodes, tree, nearest, distances.data());
    distances = distances.sqrt();
  }

  /// One coordinate of the unit vector from the nearest point to the node.
  float direction(Points grid, Points points, Index axis, Index node) const {
    return distances[node] > 0 ? (grid.at(axis, node) - points.at(axis, nearest[node])) / distances[node] : 0;
  }

  std::int32_t* nearest;
  Eigen::Map<weft::Column<float>> distances;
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
  }

  float fraction(Index axis, Index node) const {
    return static_cast<float>(axis == 0 ? node % resolution : node / resolution) / static_cast<float>(resolution - 1);
  }

  struct Fields {
    Points grid;
    Field predicted, wanted;
  };

  Fields measure(const weft::Call& call, weft::ConstView prediction, weft::ConstView target) const {
    const Index count = resolution * resolution;
    float* nodes = call.scratch().take(2 * count);
    for (Index axis = 0; axis < 2; ++axis) {
      const auto x = prediction.row(axis), y = target.row(axis);
      const float low = box.empty() ? std::min(x.minCoeff(), y.minCoeff()) : static_cast<float>(box[axis]);
      const float high = box.empty() ? std::max(x.maxCoeff(), y.maxCoeff()) : static_cast<float>(box[axis + 2]);
      for (Index node = 0; node < count; ++node)
        nodes[axis * count + node] = std::lerp(low, high, fraction(axis, node));
    }
    const Points grid(nodes, 2, count);
    const PointTree tree(grid, call.scratch().take<PointTree::Leaf>(PointTree::leaves_of_memory(count)));
    const Trees both = trees(call, prediction, target);
    return {grid, {call, tree, count, both.prediction}, {call, tree, count, both.target}};
  }

  void forward(const weft::Call& call, weft::In prediction, weft::In target, weft::Out loss) const {
    loss.scalar() = NAN;
    if (!are_finite(prediction, target)) return;
    const Fields fields = measure(call, prediction, target);
    loss.scalar() = (fields.predicted.distances - fields.wanted.distances).square().mean();
  }

  /// Passes the gradient of a side of the box to the point that sets it; `sign` is -1 for the low side.
  static void move_side(const weft::Call& call, Index axis, float sign, float gradient) {
    std::array<Index, 2> points{};
    const auto extreme = [&](Index set) { return (sign * call.get<weft::In>(set).row(axis)).maxCoeff(&points[set]); };
    const Index set = extreme(0) >= extreme(1) ? 0 : 1;
    if (const auto d_set = call.get<weft::OutGrad>(set)) d_set.row(axis)[points[set]] += gradient;
  }

  void backward(const weft::Call& call, weft::In prediction, weft::In target, weft::InGrad d_loss,
                weft::OutGrad d_prediction, weft::OutGrad d_target) const {
    if (!are_finite(prediction, target)) return;
    const auto [grid, predicted, wanted] = measure(call, prediction, target);
    const Points x = weft::ConstView(prediction), y = weft::ConstView(target);
    const float factor = 2 * d_loss.scalar() / static_cast<float>(grid.count);
    for (Index axis = 0; axis < 2; ++axis) {
      float d_low = 0, d_high = 0;
      for (Index node = 0; node < grid.count; ++node) {
        const float d_field = factor * (predicted.distances[node] - wanted.distances[node]);
        const float from_x = d_field * predicted.direction(grid, x, axis, node),
                    from_y = d_field * wanted.direction(grid, y, axis, node);
        if (d_prediction) d_prediction.data()[axis * x.count + predicted.nearest[node]] -= from_x;
        if (d_target) d_target.data()[axis * y.count + wanted.nearest[node]] += from_y;
        d_low += (1 - fraction(axis, node)) * (from_x - from_y);
        d_high += fraction(axis, node) * (from_x - from_y);
      }
      if (!box.empty()) continue;
      move_side(call, axis, -1, d_low);
      move_side(call, axis, 1, d_high);
    }
  }

  Index resolution;
  std::vector<double> box;
};

}  // namespace

WEFT_NODE(DistanceFields, "loss.usdf");
