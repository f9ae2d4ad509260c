#include <weft/node.hpp>

namespace {

using weft::Index;

struct Place {
  Index edge;
  float fraction;
};

Place locate(float t, Index vertices) {
  const double place = t > 0 ? std::min(t, 1.0F) * static_cast<double>(vertices - 1) : 0;
  const Index edge = std::min(static_cast<Index>(place), vertices - 2);
  return {edge, static_cast<float>(place - static_cast<double>(edge))};
}

struct Along {
  static void declare(weft::Declaration& node) {
    node.summary("Points on a polyline, whose vertices belong to evenly spaced t from 0 to 1.");
    node.input("polyline", weft::f32, {2, "vertices"});
    node.input("t", weft::f32, {"points"});
    node.output("xy", weft::f32, {2, "points"});
    node.independent_along("points");
    node.example(R"({"line": {"type": "core.random", "shape": [2, 4], "item_axis": 1},
                     "t": {"type": "core.random", "shape": ["$n"], "low": 0.4, "high": 0.6},
                     "xy": {"type": "curves.along", "in": ["line", "t"]}})");
  }

  static void shapes(weft::Shapes& shapes) {
    if (shapes.extent("vertices") < 2) throw weft::InputError(shapes.input(0).description(), " but needs 2 vertices");
  }

  static void forward(weft::In polyline, weft::In t, weft::Out xy) {
    const auto x = polyline.row(0), y = polyline.row(1);
    float* out = xy.data();
    for (const Index count = t.size(); const float one : t.span()) {
      const auto [edge, fraction] = locate(one, x.size());
      out[count] = y[edge] + fraction * (y[edge + 1] - y[edge]);
      *out++ = x[edge] + fraction * (x[edge + 1] - x[edge]);
    }
  }

  static void backward(weft::In polyline, weft::In t, weft::InGrad d_xy, weft::OutGrad d_polyline, weft::OutGrad d_t) {
    const Index vertices = polyline.extent(1);
    for (Index index = 0; index < d_xy.size(); ++index) {
      const Index axis = index / t.size(), point = index % t.size();
      const float gradient = d_xy.data()[index], parameter = t.data()[point];
      const auto [edge, fraction] = locate(parameter, vertices);
      if (d_polyline) d_polyline.row(axis).segment<2>(edge) += gradient * Eigen::Array2f(1 - fraction, fraction);
      if (!d_t || parameter < 0 || parameter > 1) continue;
      d_t.data()[point] += gradient * static_cast<float>(vertices - 1) * (polyline.row(axis)[edge + 1] - polyline.row(axis)[edge]);
    }
  }
};

}  // namespace

WEFT_NODE(Along, "curves.along");
