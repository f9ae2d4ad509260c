#include <weft/node.hpp>

namespace {

using weft::Index;

struct Tension {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The mean fourth power of the distances between neighbours, in units of their spacing on the unit sphere. As a "
        "penalty it pulls in the thin webs that a loss on points cannot see.");
    node.input("points", weft::f32, {3, "count"});
    node.input("neighbours", weft::i32, {"each", "count"}).about("From curves.lattice.");
    node.output("tension", weft::f32, weft::scalar);
    node.example(
        R"({"lattice": {"type": "curves.lattice", "count": "$n"}, "sphere": {"type": "curves.sphere", "in": "lattice"},
                     "tension": {"type": "curves.tension", "in": ["sphere", "lattice.neighbours"]}})");
  }

  void shapes(weft::Shapes& shapes) {
    const double squared_spacing = 4 * std::numbers::pi / static_cast<double>(shapes.extent("count"));
    scale = static_cast<float>(1 / (squared_spacing * squared_spacing * static_cast<double>(shapes.input(1).size())));
  }

  /// Calls `body(point, neighbour, their difference)`.
  template <class Body>
  static void for_each_pair(weft::In points, weft::In neighbours, const Body& body) {
    const Index count = points.extent(1);
    const float *x = points.data(), *y = x + count, *z = y + count;
    for (Index row = 0; row < neighbours.extent(0); ++row) {
      for (Index point = 0; const Index other : neighbours.row<std::int32_t>(row)) {
        if (other < 0 || other >= count) throw weft::InputError("there is no point ", other, " to be a neighbour");
        body(point, other, Eigen::Vector3f(x[point] - x[other], y[point] - y[other], z[point] - z[other]));
        ++point;
      }
    }
  }

  void forward(weft::In points, weft::In neighbours, weft::Out tension) const {
    double sum = 0;
    for_each_pair(points, neighbours,
                  [&](Index, Index, const Eigen::Vector3f& gap) { sum += gap.squaredNorm() * gap.squaredNorm(); });
    tension.scalar() = scale * static_cast<float>(sum);
  }

  void backward(weft::In points, weft::In neighbours, weft::InGrad d_tension, weft::OutGrad d_points) const {
    const float factor = 4 * scale * d_tension.scalar();
    auto gradient = d_points.matrix();
    for_each_pair(points, neighbours, [&](Index point, Index other, const Eigen::Vector3f& gap) {
      const Eigen::Vector3f pull = factor * gap.squaredNorm() * gap;
      gradient.block<3, 1>(0, point) += pull;
      gradient.block<3, 1>(0, other) -= pull;
    });
  }

  float scale = 0;
};

}  // namespace

WEFT_NODE(Tension, "curves.tension");
