#include <weft/node.hpp>
#include <weft/support/strings.hpp>

#include "export/simple_polygon.hpp"
#include "formats/writers.hpp"
#include "geometry/distance.hpp"
#include "targets/target.hpp"

namespace {

using curves::Polygon;

struct Export {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Writes a curve in its target's units, direction and first point, as a polygon that is checked exactly and "
        "refined until it is simple. Reports simple (1 or 0), area and perimeter; with a target also mse and "
        "max_distance, in its units.");
    node.input("target", curves::outline_record).optional();
    node.input("frame", weft::f64, {curves::Frame::numbers})
        .optional()
        .about("From curves.frame, if there is no target.");
    node.function("curve", "From the parameter t to the points [2, points].");
    node.texts("files", "Names that end in .csv, .svg, .dat or .obj.").by_default(R"(["curve.csv"])");
    node.integer("points", "Before refinement, the repeated last one included. By default the target's, or 1000.")
        .optional()
        .range(4, 1 << 22);
    node.writer();
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "circle": {"type": "curves.circle", "in": "t"},
                     "curve": {"type": "curves.injective_layer", "in": "circle"},
                     "export": {"type": "curves.export", "curve": {"from": "t", "to": "curve"}, "points": "$n"}})",
                 20);
  }

  explicit Export(const weft::Parameters& parameters)
      : files(parameters.texts("files")), points(parameters.has("points") ? parameters.integer("points") : 0) {
    for (const std::string& name : files) {
      if (!curves::is_export_name(name)) {
        throw weft::ParameterError("files", weft::in_quotes(name), " must end in .csv, .svg, .dat or .obj");
      }
    }
  }

  void forward(const weft::Call& call, weft::In target, weft::In stored) const {
    const weft::ConstView numbers = target ? target.field("frame") : stored;
    const curves::Frame frame = numbers ? curves::read_frame(numbers.data<double>()) : curves::Frame{};
    const curves::Curve curve = curves::network_curve(call, frame);
    const Polygon samples = target ? curves::read_polygon(target.field("samples").span<double>()) : Polygon{};
    const Polygon even = curve(curves::even_fractions(points > 0 ? points - 1 : target ? samples.size() : 999));
    const auto [polygon, outcome] = curves::simple_polygon(call, curve, even, "the curve");
    for (const std::string& name : files) call.write_file(name, curves::outline_file(name, polygon, frame.mirrored()));

    weft::plot::Chart chart({.equal_aspect = true});
    if (target) {
      const Polygon vertices = curves::read_polygon(target.field("vertices").span<double>());
      const Polygon paired = even.size() == samples.size() ? even : curve(curves::even_fractions(samples.size()));
      call.metric("mse", mean_squared_error(paired, samples));
      call.metric("max_distance", curves::hausdorff_distance(polygon, vertices));
      draw(chart, vertices, frame.mirrored(),
           {.label = "target", .color = weft::plot::orange, .width = 5, .opacity = 0.45});
    }
    call.metric("simple", outcome == curves::Sampling::not_simple ? 0 : 1);
    call.metric("area", std::abs(signed_area(polygon)));
    call.metric("perimeter", perimeter(polygon));
    draw(chart, polygon, frame.mirrored(), {.label = target ? "fit" : "", .color = weft::plot::blue, .width = 1.5});
    call.figure(target ? "Fit over target" : "Curve", chart.svg());
  }

  std::vector<std::string> files;
  std::size_t points;
};

}  // namespace

WEFT_NODE(Export, "curves.export");
