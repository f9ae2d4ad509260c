#include <weft/node.hpp>

#include "targets/built_in.hpp"
#include "targets/target.hpp"

namespace {

using curves::Polygon;

void make_polygon_field(weft::Make record, const char* name, const Polygon& polygon) {
  double* numbers = record.field<double>(name, {std::ssize(polygon), 2}).data();
  for (const curves::Point point : polygon) {
    *numbers++ = point.x;
    *numbers++ = point.y;
  }
}

/// The point at t, where vertex i of n belongs to t = i / n.
curves::Point point_at(const Polygon& polygon, double t) {
  const auto count = static_cast<double>(polygon.size());
  double place = (t - std::floor(t)) * count;
  // A 32-bit t misses its vertex by rounding.
  if (std::abs(place - std::round(place)) < 1e-7 * count) place = std::round(place);
  const std::size_t vertex = static_cast<std::size_t>(place) % polygon.size();
  return between(polygon[vertex], after(polygon, vertex), place - std::floor(place));
}

struct OutlineSource {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A target outline, built in or from a CSV, SVG or airfoil .dat file. It comes in a standard pose, so that its "
        "units, direction and first point make no difference to a fit; curves.export undoes the pose.");
    node.input("t", weft::f32, {"points"}).about("Where to sample it, from 0 to 1.");
    node.path("source", "A file, or a built-in outline.",
              {curves::built_in_outlines.begin(), curves::built_in_outlines.end()});
    node.text("outline", "Which of several outlines in the file: its number from 1, its id, or \"largest\".")
        .optional();
    node.flag("stretch", "Makes the standard pose equally wide in all directions, which suits thin shapes.")
        .by_default(false);
    node.output("xy", weft::f32, {2, "points"})
        .about("Centred, of size 1, counter-clockwise and in step with curves.circle.");
    node.output("outline", curves::outline_record).about("The target in its own units, for curves.export.");
    node.constant();
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"},
                     "target": {"type": "curves.outline", "source": "star", "in": "t"}})",
                 20);
  }

  explicit OutlineSource(const weft::Parameters& parameters)
      : source(parameters.text("source")),
        selection(parameters.text("outline")),
        built_in(parameters.choice("source")),
        stretch(parameters.flag("stretch")) {}

  void forward(const weft::Call& call, weft::In t, weft::Make xy, weft::Make record) const {
    if (t.size() < 4) throw weft::InputError(t.description(), " but an outline needs at least 4 points");
    if (!t.array().isFinite().all()) throw weft::InputError(t.description(), " and holds values that are not finite");
    const std::size_t count = t.size() - 1;
    const curves::Outline outline = built_in >= 0 ? curves::Outline{curves::built_in_outline(built_in, count)}
                                                  : curves::read_outline(source, selection);
    for (const std::string& notice : outline.notices) call.warn(notice);
    const curves::Target target(outline, count, stretch);
    const std::span<float> coordinates = xy.tensor({2, t.size()}, 1);
    for (weft::Index index = 0; index < t.size(); ++index) {
      const curves::Point point = point_at(target.standard, t.data()[index]);
      coordinates[index] = static_cast<float>(point.x);
      coordinates[t.size() + index] = static_cast<float>(point.y);
    }
    make_polygon_field(record, "vertices", outline.vertices);
    make_polygon_field(record, "samples", target.samples);
    curves::write_frame(target.frame, record.field<double>("frame", {curves::Frame::numbers}).data());
  }

  std::string source, selection;
  int built_in;
  bool stretch;
};

}  // namespace

WEFT_NODE(OutlineSource, "curves.outline");
