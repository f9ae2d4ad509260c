#include <numeric>

#include "figure.hpp"

namespace {

struct Lines {
  static constexpr weft::Index most_lines = 50;

  static void declare(weft::Declaration& node) {
    node.summary("Draws series against their row numbers, or against the input named \"x\".");
    node.input("series", "f32|f64").variadic().about("Each is [rows], or [rows, columns] for a line per column.");
    node.text("x_label", "Written under the horizontal axis.").optional();
    node.text("y_label", "Written beside the vertical axis.").optional();
    node.flag("log_y", "Makes the vertical axis logarithmic.").by_default(false);
    node.flag("dots", "Draws the points without joining them.").by_default(false);
    plots::Figure::declare(node, "Series");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "noise": {"type": "core.random", "shape": ["$n"]},
                     "plot": {"type": "plot.lines", "in": {"x": "t", "noise": "noise"}}})");
  }

  explicit Lines(const weft::Parameters& parameters)
      : figure(parameters),
        options{.x_label = parameters.text("x_label"),
                .y_label = parameters.text("y_label"),
                .log_y = parameters.flag("log_y")},
        dots(parameters.flag("dots")) {}

  void shapes(weft::Shapes& shapes) {
    for (weft::Index i = 0; i < shapes.input_count(); ++i) {
      const weft::In series = shapes.input(i);
      if (series.rank() < 1 || series.rank() > 2 || series.product(1, series.rank()) > most_lines) {
        throw weft::InputError(series.description(), " but must be [rows] or [rows, at most ", most_lines, " columns]");
      }
      if (series.name() == "x" && shapes.input_count() > 1) x_input = i;
    }
    for (weft::Index i = 0; x_input >= 0 && i < shapes.input_count(); ++i) {
      if (shapes.input(i).extent(0) == shapes.input(x_input).size()) continue;
      throw weft::InputError(shapes.input(i).description(), " but \"x\" has ", shapes.input(x_input).size(),
                             " values, one for each row");
    }
  }

  void forward(const weft::Call& call) const {
    weft::plot::Chart chart(options);
    for (weft::Index i = 0; i < call.input_count(); ++i) {
      if (i == x_input) continue;
      const auto series = call.get<weft::In>(i);
      const weft::Index rows = series.extent(0), columns = series.product(1, series.rank());
      std::vector<double> numbers(rows);
      std::iota(numbers.begin(), numbers.end(), 0);
      const auto x = x_input < 0 ? weft::plot::Values(numbers) : plots::values_of(call.get<weft::In>(x_input), 0, rows);
      for (weft::Index column = 0; column < columns; ++column) {
        const weft::plot::Style style{.label = columns > 1 ? weft::text(series.name(), " ", column)
                                                           : std::string(series.name())};
        const weft::plot::Values y = plots::values_of(series, column, rows, columns);
        dots ? chart.scatter(x, y, style) : chart.line(x, y, style);
      }
    }
    figure.publish(call, chart.svg());
  }

  plots::Figure figure;
  weft::plot::ChartOptions options;
  bool dots;
  weft::Index x_input = -1;
};

}  // namespace

WEFT_NODE(Lines, "plot.lines");
