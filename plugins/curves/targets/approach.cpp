#include <weft/node.hpp>

#include "geometry/shortening.hpp"

namespace {

using weft::Index;

struct Approach {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A target that grows from the unit circle into an outline in the course of a training stage, and is simple on "
        "the way. A network that follows it can wind into a spiral, where a straight pull would jam it.");
    node.input("xy", weft::f32, {2, "points"}).about("From curves.outline, at evenly spaced t from 0 to 1.");
    node.output("polyline", weft::f32)
        .about("For curves.along, with at most 2,001 vertices. Outside training, the outline.");
    node.varying();
    node.example(
        R"({"t": {"type": "core.linspace", "count": "$n"}, "target": {"type": "curves.outline", "source": "star", "in": "t"},
                     "growing": {"type": "curves.approach", "in": "target"}})",
        20);
  }

  void shapes(weft::Shapes& shapes) {
    const weft::In xy = shapes.input(0);
    if (xy.extent(1) < 4 || !xy.array().isFinite().all())
      throw weft::InputError(xy.description(), " but must be 4 or more finite points");
    // Every step of the way is stored, and none needs the finest detail.
    const Index count = std::min<Index>(xy.extent(1), 2001);
    shapes.output(0, weft::f32, {2, count}, 1);
    curves::Polygon target(count - 1);
    for (Index index = 0; index + 1 < count; ++index) {
      const Index source = index * (xy.extent(1) - 1) / (count - 1);
      target[index] = {xy.row(0)[source], xy.row(1)[source]};
    }
    const std::vector<curves::Polygon> path = shapes.training() ? path_from_circle(target) : std::vector(1, target);
    steps.resize(std::ssize(path), 2 * count);
    for (Index step = 0; step < steps.rows(); ++step) {
      for (Index index = 0; index < count; ++index) {
        const curves::Point point = path[step][index + 1 < count ? index : 0];
        steps(step, index) = static_cast<float>(point.x);
        steps(step, count + index) = static_cast<float>(point.y);
      }
    }
  }

  void forward(const weft::Call& call, weft::Out xy) const {
    const double done =
        static_cast<double>(call.clock().step + 1) / static_cast<double>(std::max<Index>(call.clock().steps, 1));
    const double place = std::min(done, 1.0) * static_cast<double>(steps.rows() - 1);
    const auto step = static_cast<Index>(place);
    const auto share = static_cast<float>(place - std::floor(place));
    xy.array() = ((1 - share) * steps.row(step) + share * steps.row(std::min(step + 1, steps.rows() - 1))).transpose();
  }

  weft::Matrix<float> steps;
};

}  // namespace

WEFT_NODE(Approach, "curves.approach");
