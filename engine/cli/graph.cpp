#include <fmt/format.h>

#include "engine/cli/options.hpp"
#include "engine/picture/diagram.hpp"

namespace weft::cli {
namespace {

struct Draw {
  Command describe() {
    return {"graph", "Prints a pipeline's graph as Graphviz DOT, or as SVG.",
            pipeline.options({{"--svg", "The picture that the report shows.", &svg}})};
  }

  /// It reads no input file and checks no shape, so that a pipeline can be drawn while it is being written.
  int run() const {
    const engine::Registry registry = pipeline.plugins.registry();
    const engine::Setup setup = pipeline.setup();
    engine::Workers workers(1);
    workers.enter([&] {
      engine::Diagnostics diagnostics;
      engine::Pipeline read = engine::read_pipeline(setup.source, setup.overrides, registry, diagnostics);
      const engine::Model model(read, registry, workers, setup.seed, diagnostics);
      diagnostics.throw_if_any();
      fmt::print("{}", svg ? engine::svg_of(engine::diagram_of(model.graph))
                           : engine::dot_of(engine::diagram_of(model.graph, model.graph.nodes.size())));
    });
    return done;
  }

  PipelineOptions pipeline;
  bool svg = false;
};

const bool registered = register_command<Draw>();

}  // namespace
}  // namespace weft::cli
