#include <weft/node.hpp>

#include "layers/turns.hpp"

namespace {

namespace simd = weft::simd;

struct Circle {
  static void declare(weft::Declaration& node) {
    node.summary("Maps parameters in [0, 1] to points on the unit circle, counter-clockwise from (1, 0).");
    node.input("t", weft::f32, {"points"});
    node.flag("clockwise", "Goes round the other way.").by_default(false);
    node.output("xy", weft::f32, {2, "points"});
    node.independent_along("points");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "circle": {"type": "curves.circle", "in": "t"}})");
  }

  explicit Circle(const weft::Parameters& parameters) : direction(parameters.flag("clockwise") ? -1.0F : 1.0F) {}

  void forward(weft::In t, weft::Out xy) const {
    simd::for_each(t.size(), [&](weft::Index at, auto count) {
      const auto [cosine, sine] = curves::cosine_sine(simd::load(t.data() + at, count));
      simd::store(xy.data() + at, cosine, count);
      simd::store(xy.data() + t.size() + at, direction * sine, count);
    });
  }

  void backward(weft::Result xy, weft::InGrad d_xy, weft::OutGrad d_t) const {
    d_t.array() += direction * curves::two_pi * (xy.row(0) * d_xy.row(1) - xy.row(1) * d_xy.row(0));
  }

  float direction;
};

}  // namespace

WEFT_NODE(Circle, "curves.circle");
