#include <fmt/format.h>

#include "engine/cli/options.hpp"
#include "engine/runtime/overview.hpp"

namespace weft::cli {
namespace {

struct Check {
  Command describe() {
    return {"check", "Reports every error of a pipeline; else its shapes, weights and memory.",
            pipeline.options({{"--plan", "Also shows how each step is fused and sharded.", &plan}})};
  }

  int run() const {
    const engine::Registry registry = pipeline.plugins.registry();
    engine::Workers workers(pipeline.thread_count());
    engine::Experiment experiment(pipeline.setup(), registry, workers);
    print_notices(experiment.model().environment.notices.all());
    fmt::print("{}{}", engine::overview(experiment), plan ? engine::schedule(experiment) : "");
    return done;
  }

  PipelineOptions pipeline;
  bool plan = false;
};

const bool registered = register_command<Check>();

}  // namespace
}  // namespace weft::cli
