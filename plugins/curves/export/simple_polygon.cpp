#include "export/simple_polygon.hpp"

namespace curves {

Curve network_curve(const weft::Call& call, const Frame& frame, const std::vector<weft_value>& others) {
  const double thinnest = std::abs(cross(frame.x_axis, frame.y_axis)) /
                          std::sqrt(dot(frame.x_axis, frame.x_axis) + dot(frame.y_axis, frame.y_axis));
  if (!std::isnormal(thinnest)) throw weft::InputError("the frame has no size");
  const double units = std::pow(10.0, std::max(0.0, 8 - std::floor(std::log10(thinnest))));
  return [call, frame, others, units](const std::vector<double>& fractions) {
    std::vector<float> t;
    for (const double fraction : fractions) t.push_back(static_cast<float>(frame.parameter(fraction)));
    std::vector from{weft::describe(weft::f32, {std::ssize(t)}, 0, nullptr, t.data())};
    from.insert(from.end(), others.begin(), others.end());
    const weft::ConstView xy = call.evaluate("curve", from).at(0);
    if (xy.size() != 2 * std::ssize(t) || xy.extent(-1) != std::ssize(t)) {
      throw weft::ParameterError("curve", "gives ", xy.shape(), " but must give [2, ", t.size(), "]");
    }
    Polygon points(t.size());
    for (std::size_t index = 0; index < t.size(); ++index) {
      Point& point = points[index] = {xy.data()[index], xy.data()[t.size() + index]};
      if (!std::isfinite(point.x + point.y)) throw std::runtime_error("the curve has points that are not finite");
      point = frame.to_target(point);
      point = {std::round(point.x * units) / units + 0.0, std::round(point.y * units) / units + 0.0};
    }
    return points;
  };
}

Sampling simple_polygon(const weft::Call& call, const Curve& curve, const Polygon& even, const std::string& what) {
  Sampling sampling = refined_until_simple(curve, even);
  if (sampling.outcome == Sampling::not_simple) {
    call.warn(what + " is not simple: it crosses itself, which only layers without the guarantee allow, or is " +
              "flatter than 32-bit numbers resolve");
  } else if (sampling.outcome == Sampling::mended) {
    call.note(what + " comes closer to itself than 32-bit numbers resolve; the points there were rearranged to keep " +
              "the polygon simple");
  } else if (sampling.polygon.size() > even.size()) {
    call.note(weft::text(what, " got ", sampling.polygon.size() - even.size(),
                         " more points, without which its polygon would cross itself"));
  }
  return sampling;
}

void draw(weft::plot::Chart& chart, const Polygon& polygon, bool y_down, weft::plot::Style style) {
  std::vector<double> x, y;
  for (std::size_t index = 0; index <= polygon.size(); ++index) {
    const Point point = polygon[index < polygon.size() ? index : 0];
    x.push_back(point.x);
    y.push_back(y_down ? -point.y : point.y);
  }
  chart.line(x, y, std::move(style));
}

}  // namespace curves
