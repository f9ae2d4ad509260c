#include "engine/runtime/bench.hpp"

#include <fmt/format.h>

#include "engine/cli/options.hpp"

namespace weft::cli {
namespace {

struct Bench {
  Command describe() {
    return {"bench", "Times one step of a pipeline's first stage.",
            pipeline.options({{"--seconds", "How long to look for the fastest window; by default 1.5.", &seconds}})};
  }

  int run() const {
    const engine::Registry registry = pipeline.plugins.registry();
    engine::Workers workers(pipeline.thread_count());
    engine::Setup setup = pipeline.setup();
    setup.for_bench = true;
    engine::Experiment experiment(setup, registry, workers);
    fmt::print("{{\"seconds_per_step\": {:.4g}}}\n", engine::seconds_per_step(experiment, seconds));
    return done;
  }

  PipelineOptions pipeline;
  double seconds = 1.5;
};

const bool registered = register_command<Bench>();

}  // namespace
}  // namespace weft::cli
