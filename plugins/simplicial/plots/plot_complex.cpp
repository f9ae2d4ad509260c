#include <weft/node.hpp>

#include "examples.hpp"
#include "plots/drawing.hpp"
#include "walks/walks.hpp"

namespace simplicial {
namespace {

struct PlotComplex {
  static void declare(weft::Declaration& node) {
    node.summary("Draws a complex, with some of the walks on it.");
    node.input("complex", complex_record);
    node.input("walks", walks_record).optional();
    node.integer("count", "How many walks are drawn.").by_default(4).range(0, 1000);
    node.writer();
    node.example(EXAMPLE_SAMPLES R"( "plot": {"type": "simplicial.plot_complex", "in": ["complex", "walks"]}})", 5,
                 1000);
  }

  explicit PlotComplex(const weft::Parameters& parameters) : count(parameters.integer("count")) {}

  void forward(const weft::Call& call, weft::In record, weft::In walks_in) const {
    const Complex complex(record);
    const Drawing drawing(complex);
    weft::plot::Chart chart = drawing.chart("", 560);
    const auto [vertices, edges, triangles] = complex.counts();
    std::string title =
        weft::text("The complex: ", vertices, " vertices, ", edges, " edges, ", triangles, " triangles");
    if (walks_in) {
      expect_on(complex, walks_in);
      const Walks walks(walks_in);
      const Index drawn = std::min(count, walks.size());
      for (Index index = 0; index < drawn; ++index) {
        drawing.add_walk(chart, walks[index * walks.size() / drawn],
                         {.color = weft::plot::palette(index), .width = 1.8});
      }
      title += weft::text("; ", drawn, " of ", walks.size(), " walks");
    }
    call.figure(title, chart.svg());
  }

  Index count;
};

}  // namespace

WEFT_NODE(PlotComplex, "simplicial.plot_complex");

}  // namespace simplicial
