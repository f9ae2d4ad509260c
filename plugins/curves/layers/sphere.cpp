#include <weft/node.hpp>

#include "layers/points.hpp"
#include "layers/turns.hpp"

namespace {

using curves::Lanes;
namespace simd = weft::simd;

struct Sphere {
  static void declare(weft::Declaration& node) {
    node.summary("Maps the unit square to the unit sphere: t goes round the z axis, and s from the top to the bottom.");
    node.input("ts", weft::f32, {2, "points"});
    node.choice("mapping", {"equal_area", "polar"}, "The height is 1 - 2s, or cos(pi s).").by_default("equal_area");
    node.output("xyz", weft::f32, {3, "points"});
    node.independent_along("points");
    node.example(R"({"ts": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1, "low": 0.1, "high": 0.9},
                     "sphere": {"type": "curves.sphere", "in": "ts"}})");
  }

  explicit Sphere(const weft::Parameters& parameters) : polar(parameters.text("mapping") == "polar") {}

  /// The height and the radius of the circle of latitude.
  curves::CosineSine latitude(Lanes s) const {
    if (polar) return curves::cosine_sine(0.5F * s);
    return {1.0F - 2.0F * s, 2.0F * simd::sqrt(simd::max(s * (1.0F - s), Lanes{}))};
  }

  void forward(weft::In ts, weft::Out xyz) const {
    const weft::Index points = ts.extent(1);
    simd::for_each(points, [&](weft::Index at, auto count) {
      const auto [t, s] = curves::load_points<2>(ts.data() + at, points, count);
      const auto [cosine, sine] = curves::cosine_sine(t);
      const auto [height, radius] = latitude(s);
      simd::store(xyz.data() + at, radius * cosine, count);
      simd::store(xyz.data() + points + at, radius * sine, count);
      simd::store(xyz.data() + 2 * points + at, height, count);
    });
  }

  void backward(weft::In ts, weft::InGrad d_xyz, weft::OutGrad d_ts) const {
    const weft::Index points = ts.extent(1);
    simd::for_each(points, [&](weft::Index at, auto count) {
      const auto [t, s] = curves::load_points<2>(ts.data() + at, points, count);
      const auto [d_x, d_y, d_z] = curves::load_points<3>(d_xyz.data() + at, points, count);
      const auto [cosine, sine] = curves::cosine_sine(t);
      const auto [height, radius] = latitude(s);
      // Along the meridian. The equal-area map has no derivative at the poles, which get 0.
      const Lanes speed = polar ? simd::broadcast(curves::two_pi / 2) : radius > 0.0F ? 2.0F / radius : Lanes{};
      simd::add_to(d_ts.data() + at, curves::two_pi * radius * (cosine * d_y - sine * d_x), count);
      simd::add_to(d_ts.data() + points + at, speed * (height * (cosine * d_x + sine * d_y) - radius * d_z), count);
    });
  }

  bool polar;
};

}  // namespace

WEFT_NODE(Sphere, "curves.sphere");
