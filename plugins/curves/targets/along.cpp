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
    for (Index axis = 0; axis < 2; ++axis) {
      const float *line = polyline.row(axis).data(), *gradients = d_xy.row(axis).data(), *parameters = t.data();
      float *d_line = d_polyline ? d_polyline.row(axis).data() : nullptr, *d_parameters = d_t ? d_t.data() : nullptr;
      for (Index point = 0, count = t.size(); point < count; ++point) {
        const auto [edge, fraction] = locate(parameters[point], vertices);
        if (d_line != nullptr) {
          d_line[edge] += gradients[point] * (1 - fraction);
          d_line[edge + 1] += gradients[point] * fraction;
        }
        if (d_parameters == nullptr || parameters[point] < 0 || parameters[point] > 1) continue;
        d_parameters[point] += gradients[point] * static_cast<float>(vertices - 1) * (line[edge + 1] - line[edge]);
      }
    }
  }
};

}  // namespace

WEFT_NODE(Along, "curves.along");
