#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include "engine/cli/options.hpp"
#include "engine/cli/progress_bar.hpp"
#include "engine/report/run_folder.hpp"

namespace weft::cli {
namespace {

struct Run {
  Command describe() {
    return {"run", "Runs a pipeline, and leaves its results and report in a folder.",
            pipeline.options({{"--out", "A new or empty folder; by default runs/PIPELINE-N.", &out},
                              {"--weights", "A safetensors file to start from.", &weights}})};
  }

  int run() const {
    const engine::Registry registry = pipeline.plugins.registry();
    engine::Workers workers(pipeline.thread_count());
    engine::Setup setup = pipeline.setup();
    setup.weights = weights;
    engine::Experiment experiment(setup, registry, workers);
    const std::filesystem::path folder =
        engine::create_run_folder(out, std::filesystem::path(pipeline.pipeline).stem().string());
    const std::vector<engine::Notice> early = experiment.model().environment.notices.all();
    print_notices(early);
    ProgressBar progress;
    const engine::Outcome outcome = experiment.run(folder, progress);
    progress.after_stage();
    print_notices(outcome.notices, early);
    if (outcome.status != "done") fmt::print(stderr, "{}\n", outcome.error);
    engine::write_run_files(folder, outcome);
    for (const auto& [name, value] : outcome.metrics) fmt::print("{:<24} {}\n", name, rounded_number(value));
    fmt::print("{:<24} {}\n", "report", (folder / "report.html").string());
    return outcome.status == "done" ? done : failed;
  }

  PipelineOptions pipeline;
  std::string out, weights;
};

const bool registered = register_command<Run>();

}  // namespace
}  // namespace weft::cli
