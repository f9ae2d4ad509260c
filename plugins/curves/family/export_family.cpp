#include <weft/node.hpp>
#include <weft/records.hpp>
#include <weft/support/csv_writer.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/suggest.hpp>

#include <numeric>

#include "export/simple_polygon.hpp"
#include "family/family.hpp"
#include "geometry/distance.hpp"
#include "targets/target.hpp"

namespace {

using curves::Frame;
using curves::Polygon;
using weft::Index;
namespace plot = weft::plot;

/// Shapes of the family, each with its share.
using Mixture = std::vector<std::pair<Index, double>>;

/// One file of shapes, and their small charts.
class Sheet {
 public:
  Sheet(const weft::Call& call, weft::In family, weft::In codes) : call_(call), family_(family), codes_(codes) {}

  /// One shape keeps its own frame. A blend is upright, and blends the centres and sizes too.
  Frame frame(const Mixture& mixture) const {
    Frame blend{.x_axis = {}, .y_axis = {}};
    for (const auto& [shape, share] : mixture) {
      const Frame own = curves::read_frame(family_.field("frames").row<double>(shape).data());
      if (mixture.size() == 1) return own;
      const auto upright = [&](curves::Point point) {
        return curves::Point{point.x, own.mirrored() ? -point.y : point.y};
      };
      blend.centre = blend.centre + share * upright(own.centre);
      blend.x_axis = blend.x_axis + share * upright(own.x_axis);
      blend.y_axis = blend.y_axis + share * upright(own.y_axis);
    }
    return blend;
  }

  /// Returns the shape's points before refinement.
  Polygon add(const std::string& name, const Mixture& mixture, const Polygon& target = {}) {
    weft::Column<float> code = weft::Column<float>::Zero(codes_.extent(1));
    for (const auto& [shape, share] : mixture) code += static_cast<float>(share) * codes_.row(shape);
    const Frame placed = frame(mixture);
    const curves::Curve curve =
        network_curve(call_, placed, {describe(weft::f32, {1, code.size()}, 0, nullptr, code.data())});
    Polygon even = curve(curves::even_fractions(family_.field("samples").extent(1)));
    const auto [polygon, outcome] = simple_polygon(call_, curve, even, weft::in_quotes(name));
    simple += outcome == curves::Sampling::not_simple ? 0 : 1;
    for (std::size_t index = 0; index <= polygon.size(); ++index) {
      table_.text(name).number(polygon[index % polygon.size()].x).number(polygon[index % polygon.size()].y).end_row();
    }
    if (charts_.size() == most_charts) return even;
    plot::Chart& chart = charts_.emplace_back(
        plot::ChartOptions{.title = name, .width = 160, .height = 160, .equal_aspect = true, .axes = false});
    if (!target.empty()) draw(chart, target, placed.mirrored(), {.color = plot::orange, .width = 4, .opacity = 0.45});
    draw(chart, polygon, placed.mirrored(), {.color = plot::blue, .width = 1.3});
    return even;
  }

  void write(const std::string& file, const std::string& title) const {
    call_.write_file(file, table_.bytes());
    if (!charts_.empty()) call_.figure(title, plot::grid(charts_, 6));
  }

  Index simple = 0;

 private:
  static constexpr std::size_t most_charts = 48;
  const weft::Call& call_;
  weft::In family_, codes_;
  weft::CsvWriter table_{{"shape", "x", "y"}};
  std::vector<plot::Chart> charts_;
};

struct ExportFamily {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Writes a latent family as simple polygons: fits.csv, interpolation.csv between two of its shapes, and "
        "samples.csv, random blends of three. Reports the mean mse, in the shapes' units, and the share that is "
        "simple.");
    node.input("family", curves::family_record);
    node.input("codes", weft::f32, {"shapes", "size"});
    node.function("curve", "From the parameter t and the codes to the points [shapes, 2, points].");
    node.text("from", "The name of the file at which the interpolation starts; by default the first.").optional();
    node.text("to", "Likewise its end; by default the last.").optional();
    node.integer("steps", "Shapes in the interpolation.").by_default(6).range(2, 10000);
    node.integer("samples", "Random shapes.").by_default(12).range(0, 10000);
    node.writer();
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "circle": {"type": "curves.circle", "in": "t"},
                     "family": {"type": "curves.family", "folder": "built-in", "in": "t"},
                     "codes": {"type": "curves.codes", "in": "family"}, "copies": {"type": "curves.copies", "in": ["circle", "codes"]},
                     "export": {"type": "curves.export_family", "in": ["family.family", "codes"],
                                "curve": {"from": ["t", "codes"], "to": "copies"}}})",
                 20, 1000);
  }

  void shapes(weft::Shapes& shapes) {
    names = weft::read_texts(shapes.input(0), "names");
    if (shapes.extent("shapes") != std::ssize(names)) {
      throw weft::InputError(shapes.input(1).description(), " but the family has ", names.size(), " shapes");
    }
    const auto find = [&](const char* parameter, Index fallback) -> Index {
      if (!shapes.has(parameter)) return fallback;
      const std::string wanted = shapes.text(parameter);
      const auto found = std::ranges::find_if(names, [&](const std::string& name) {
        return name == wanted || std::filesystem::path(name).stem() == wanted;
      });
      if (found != names.end()) return found - names.begin();
      throw weft::ParameterError(parameter, "the family has no shape ", weft::in_quotes(wanted),
                                 weft::did_you_mean(wanted, names));
    };
    from = find("from", 0);
    to = find("to", std::ssize(names) - 1);
    steps = shapes.integer("steps");
    samples = shapes.integer("samples");
  }

  Mixture random_mixture(weft::Random random) const {
    std::vector<Index> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    const auto [low, high] = std::minmax({random.uniform(), random.uniform()});
    return {{order[0], low}, {order[1], high - low}, {order[2 % order.size()], 1 - high}};
  }

  void forward(const weft::Call& call, weft::In family, weft::In codes) const {
    Sheet fits(call, family, codes), path(call, family, codes), drawn(call, family, codes);
    double squared_error = 0;
    for (Index shape = 0; shape < std::ssize(names); ++shape) {
      const auto numbers = family.field("samples").row<double>(shape);
      const Polygon target = curves::read_polygon({numbers.data(), static_cast<std::size_t>(numbers.size())});
      squared_error += mean_squared_error(fits.add(names[shape], {{shape, 1}}, target), target);
    }
    for (Index step = 0; step < steps; ++step) {
      const double share = static_cast<double>(step) / static_cast<double>(steps - 1);
      path.add(weft::rounded_number(share), {{from, 1 - share}, {to, share}});
    }
    for (Index sample = 0; sample < samples; ++sample)
      drawn.add(std::to_string(sample + 1), random_mixture(call.random().stream(sample)));
    fits.write("fits.csv", "Fits over targets");
    path.write("interpolation.csv", "From " + names[from] + " to " + names[to]);
    drawn.write("samples.csv", "Samples");
    call.metric("mse", squared_error / static_cast<double>(names.size()));
    call.metric("simple", static_cast<double>(fits.simple + path.simple + drawn.simple) /
                              static_cast<double>(std::ssize(names) + steps + samples));
  }

  std::vector<std::string> names;
  Index from = 0, to = 0, steps = 0, samples = 0;
};

}  // namespace

WEFT_NODE(ExportFamily, "curves.export_family");
