#include "figure.hpp"

namespace {

namespace plot = weft::plot;

struct Curves {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Draws plane curves at equal scale on both axes. One named \"target\" is a grey band beneath the others.");
    node.input("curves", "f32|f64").variadic().about("Each is [2, points]; their names make the legend.");
    node.flag("dots", "Draws the points without joining them.").by_default(false);
    node.integer("columns", "Gives each curve a small chart of its own, this many in a row.").optional().range(1, 20);
    plots::Figure::declare(node, "Curves");
    node.example(R"({"xy": {"type": "core.random", "shape": [2, "$n"]},
                     "plot": {"type": "plot.curves", "in": {"walk": "xy"}}})");
  }

  explicit Curves(const weft::Parameters& parameters)
      : figure(parameters),
        dots(parameters.flag("dots")),
        columns(parameters.has("columns") ? parameters.integer("columns") : 0) {}

  static void shapes(weft::Shapes& shapes) {
    for (weft::Index i = 0; i < shapes.input_count(); ++i) {
      const weft::In curve = shapes.input(i);
      if (curve.rank() != 2 || curve.extent(0) != 2)
        throw weft::InputError(curve.description(), " but must be [2, points]");
    }
  }

  void draw(plot::Chart& chart, weft::In curve, plot::Style style) const {
    const weft::Index count = curve.extent(1);
    const plot::Values x = plots::values_of(curve, 0, count), y = plots::values_of(curve, count, count);
    dots ? chart.scatter(x, y, std::move(style)) : chart.line(x, y, std::move(style));
  }

  std::string overlaid(const weft::Call& call) const {
    plot::Chart chart({.height = 440, .equal_aspect = true});
    for (const bool target : {true, false}) {
      for (weft::Index i = 0; i < call.input_count(); ++i) {
        const auto curve = call.get<weft::In>(i);
        if ((curve.name() == "target") != target) continue;
        plot::Style style{.label = call.input_count() > 1 ? std::string(curve.name()) : ""};
        if (target) style.color = plot::Color{198, 203, 213};
        if (target && !dots) style.width = 5;
        draw(chart, curve, style);
      }
    }
    return chart.svg();
  }

  std::string side_by_side(const weft::Call& call) const {
    std::vector<plot::Chart> charts;
    for (weft::Index i = 0; i < call.input_count(); ++i) {
      const auto curve = call.get<weft::In>(i);
      charts.emplace_back(plot::ChartOptions{
          .title = std::string(curve.name()), .width = 185, .height = 195, .equal_aspect = true, .axes = false});
      draw(charts.back(), curve, {.color = plot::palette(i / columns)});
    }
    return plot::grid(charts, columns);
  }

  void forward(const weft::Call& call) const {
    figure.publish(call, columns > 0 ? side_by_side(call) : overlaid(call));
  }

  plots::Figure figure;
  bool dots;
  weft::Index columns;
};

}  // namespace

WEFT_NODE(Curves, "plot.curves");
