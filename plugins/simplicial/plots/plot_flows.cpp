#include <weft/node.hpp>

#include "examples.hpp"
#include "plots/drawing.hpp"

namespace simplicial {
namespace {

namespace plot = weft::plot;

/// Arrows in the flow's direction, the darker and thicker the stronger.
plot::Chart flow_chart(const Complex& complex, const Drawing& drawing, std::span<const float> flow,
                       const std::string& title) {
  plot::Chart chart = drawing.chart(title, 360);
  float strongest = 1e-6F;
  for (const float value : flow) strongest = std::max(strongest, std::abs(value));
  std::vector<Id> ends;
  plot::Style style;
  for (std::size_t edge = 0; edge < flow.size(); ++edge) {
    const double strength = std::abs(flow[edge]) / strongest;
    if (!(strength > 0.04)) continue;
    const auto [tail, head] = complex.edges[edge];
    ends.insert(ends.end(), {flow[edge] > 0 ? tail : head, flow[edge] > 0 ? head : tail});
    style.colors.push_back(plot::sequential(0.25 + 0.75 * strength));
    style.widths.push_back(0.6 + 1.8 * strength);
  }
  return chart.arrows(drawing.x, drawing.y, ends, style);
}

struct PlotFlows {
  static void declare(weft::Declaration& node) {
    node.summary("Draws flows on edges side by side: a Hodge decomposition, or a harmonic basis.");
    node.input("complex", complex_record);
    node.input("flows", weft::f32).variadic().about("Each is [edges], [count, edges] or [count, edges, 1].");
    node.integer("count", "How many flows of each input are drawn.").by_default(1).range(1, 64);
    node.text("title", "The figure's caption.").by_default("Flows");
    node.writer();
    node.example(EXAMPLE_COMPLEX R"( "basis": {"type": "simplicial.harmonic_basis", "in": "complex"},
        "plot": {"type": "simplicial.plot_flows", "in": {"complex": "complex", "basis": "basis"}}})",
                 60, 2000);
  }

  explicit PlotFlows(const weft::Parameters& parameters)
      : count(parameters.integer("count")), title(parameters.text("title")) {}

  static void shapes(weft::Shapes& shapes) {
    const Index edges = Complex(shapes.input(0)).counts()[1];
    for (Index index = 1; index < shapes.input_count(); ++index) {
      const weft::In flows = shapes.input(index);
      if (flows.product(flows.rank() > 1 ? 1 : 0, flows.rank()) != edges) {
        throw weft::InputError(flows.description(), " but the complex has ", edges, " edges");
      }
    }
  }

  void forward(const weft::Call& call, weft::In record) const {
    const Complex complex(record);
    const Drawing drawing(complex);
    std::vector<plot::Chart> charts;
    for (Index index = 1; index < call.input_count(); ++index) {
      const auto flows = call.get<weft::In>(index);
      const Index drawn = std::min(count, flows.rank() > 1 ? flows.extent(0) : 1);
      for (Index item = 0; item < drawn; ++item) {
        const std::string label = drawn > 1 ? weft::text(flows.name(), ' ', item + 1) : std::string(flows.name());
        charts.push_back(flow_chart(complex, drawing,
                                    flows.span().subspan(item * complex.edges.size(), complex.edges.size()), label));
      }
    }
    if (charts.empty()) return call.note(title + ": there is no flow to draw");
    call.figure(title, plot::grid(charts, 4));
  }

  Index count;
  std::string title;
};

}  // namespace

WEFT_NODE(PlotFlows, "simplicial.plot_flows");

}  // namespace simplicial
