#include "formats/svg_path.hpp"

#include <weft/support/strings.hpp>

#include <svgpp/parser/path_data.hpp>
#include <svgpp/parser/transform_list.hpp>
#include <svgpp/utility/arc_endpoint_to_center.hpp>

#include <algorithm>
#include <numbers>

namespace curves {
namespace {

constexpr double tolerance = 2e-6;
using Absolute = svgpp::tag::coordinate::absolute;

/// Receives svgpp's events, whose names these are.
class Pen {
 public:
  void path_move_to(double x, double y, Absolute) {
    strokes.push_back({{{x, y}}});
    box_ = {{x, y}, {x, y}};
  }

  void path_line_to(double x, double y, Absolute) { draw({x, y}); }

  void path_quadratic_bezier_to(double x1, double y1, double x, double y, Absolute tag) {
    const Point first = between(here(), {x1, y1}, 2.0 / 3), second = between({x, y}, {x1, y1}, 2.0 / 3);
    path_cubic_bezier_to(first.x, first.y, second.x, second.y, x, y, tag);
  }

  void path_cubic_bezier_to(double x1, double y1, double x2, double y2, double x, double y, Absolute) {
    const Point a = here(), b{x1, y1}, c{x2, y2}, d{x, y};
    for (const Point control : {b, c, d}) box_.include(control);
    const int count = pieces(6 * std::max(distance(a - b, b - c), distance(b - c, c - d)));
    for (int piece = 1; piece < count; ++piece) {
      const double t = static_cast<double>(piece) / count;
      const Point middle = between(b, c, t);
      draw(between(between(between(a, b, t), middle, t), between(middle, between(c, d, t), t), t));
    }
    draw(d);
  }

  void path_elliptical_arc_to(double rx, double ry, double degrees, bool large, bool sweep, double x, double y,
                              Absolute) {
    const Point from = here(), to{x, y};
    if (rx == 0 || ry == 0 || from == to) return draw(to);
    const double tilt = degrees * std::numbers::pi / 180;
    Point centre;
    double first = 0, last = 0;
    svgpp::arc_endpoint_to_center(from.x, from.y, x, y, rx, ry, tilt, large, sweep, centre.x, centre.y, first, last);
    double turn = last - first;
    if (sweep ? turn < 0 : turn > 0) turn += (sweep ? 2 : -2) * std::numbers::pi;
    const Transform ellipse{rx * Point{std::cos(tilt), std::sin(tilt)}, ry * Point{-std::sin(tilt), std::cos(tilt)},
                            centre};
    const auto at = [&](double t) { return ellipse({std::cos(first + t * turn), std::sin(first + t * turn)}); };
    box_.include(at(0.5));
    box_.include(to);
    const int count = pieces(std::max(rx, ry) * turn * turn);
    for (int piece = 1; piece < count; ++piece) draw(at(static_cast<double>(piece) / count));
    draw(to);
  }

  void path_close_subpath() { strokes.back().closed = true; }
  void path_exit() {}

  std::vector<Stroke> strokes;

 private:
  /// Drawing on after a "Z" begins a new subpath where the closed one began.
  Point here() {
    if (strokes.back().closed) path_move_to(strokes.back().points[0].x, strokes.back().points[0].y, {});
    return strokes.back().points.back();
  }

  void draw(Point point) {
    if (here() == point) return;
    if (++drawn_ > svg_point_limit) throw std::invalid_argument("the path has too many curves");
    strokes.back().points.push_back(point);
    box_.include(point);
  }

  /// How many chords keep a curve with this bound on its second derivative within the tolerance.
  int pieces(double bend) const {
    const double count = std::ceil(std::sqrt(bend / (8 * tolerance * box_.size())));
    return count > 1 ? static_cast<int>(std::min(count, 4096.0)) : 1;
  }

  Box box_;
  std::size_t drawn_ = 0;
};

struct TransformReceiver {
  void transform_matrix(const boost::array<double, 6>& m) { transform = {{m[0], m[1]}, {m[2], m[3]}, {m[4], m[5]}}; }

  Transform transform;
};

struct Refuse {
  template <class Context, class Tag, class Value>
  static bool parse_failed(const Context&, Tag, const Value&) {
    return false;
  }
};

template <class Type, class Attribute, class Receiver>
bool parse(std::string_view text, Receiver& receiver) {
  // Boost.Spirit classifies characters by a table of 128.
  if (std::ranges::any_of(text, [](char letter) { return static_cast<unsigned char>(letter) > 127; })) return false;
  const boost::iterator_range<const char*> range(text.data(), text.data() + text.size());
  return svgpp::value_parser<Type, svgpp::error_policy<Refuse>>::parse(Attribute(), receiver, range,
                                                                       svgpp::tag::source::attribute());
}

}  // namespace

std::vector<Stroke> parse_path_data(std::string_view data) {
  Pen pen;
  if (parse<svgpp::tag::type::path_data, svgpp::tag::attribute::d>(data, pen)) return std::move(pen.strokes);
  if (pen.strokes.empty()) throw std::invalid_argument("cannot read the path data " + weft::in_quotes(data));
  const Point last = pen.strokes.back().points.back();
  throw std::invalid_argument("cannot read the path data after the point (" + weft::rounded_number(last.x, 6) + ", " +
                              weft::rounded_number(last.y, 6) + ")");
}

Transform parse_transform(std::string_view list) {
  TransformReceiver receiver;
  list = weft::trimmed(list);
  if (list.empty() || list == "none") return {};
  if (parse<svgpp::tag::type::transform_list, svgpp::tag::attribute::transform>(list, receiver))
    return receiver.transform;
  throw std::invalid_argument("cannot read the transform " + weft::in_quotes(list));
}

}  // namespace curves
