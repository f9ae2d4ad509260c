#include <fmt/format.h>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include "engine/cli/options.hpp"
#include "engine/cli/progress_bar.hpp"
#include "engine/cli/resumable_run.hpp"
#include "engine/compile/trace.hpp"
#include "engine/runtime/stop_signal.hpp"

namespace weft::cli {
namespace {

struct Run {
  Command describe() {
    return {"run", "Runs a pipeline, and leaves its results and report in a folder.",
            pipeline.options({{"--out", "A new or empty folder; by default runs/PIPELINE-N.", &out},
                              {"--resume", "Goes on from the checkpoint of an unfinished run.", &resume},
                              checkpoint_option(checkpoint_interval),
                              {"--weights", "A safetensors file to start from.", &weights},
                              {"--trace", "Times each node, and writes trace.json for Perfetto.", &traced}})};
  }

  int run() const {
    const engine::Registry registry = pipeline.plugins.registry();
    engine::Workers workers(pipeline.thread_count());
    engine::Setup setup = pipeline.setup();
    setup.weights = weights;
    engine::Trace trace(workers);
    if (traced) setup.trace = &trace;
    ResumableRun resumable(setup, out);
    engine::Experiment experiment(setup, registry, workers);
    if (!resumable.open(experiment, resume)) return fmt::print(stderr, "{}: this run is finished\n", out), done;
    const std::filesystem::path& folder = resumable.folder();
    const std::vector<engine::Notice> early = experiment.model().environment.notices.all();
    print_notices(early);
    ProgressBar progress;
    const engine::Outcome outcome = resumable.run(experiment, progress, checkpoint_interval);
    progress.after_stage();
    print_notices(outcome.notices, early);
    if (outcome.status != "done") fmt::print(stderr, "{}\n", outcome.error);
    if (traced) {
      write_file(folder / "trace.json", trace.json());
      fmt::print("{}\n", trace.table());
    }
    resumable.close(outcome);
    for (const auto& [name, value] : outcome.metrics) fmt::print("{:<24} {}\n", name, rounded_number(value));
    fmt::print("{:<24} {}\n", "report", (folder / "report.html").string());
    engine::die_of_stop_signal();
    return outcome.status == "done" ? done : failed;
  }

  PipelineOptions pipeline;
  std::string out, weights;
  bool traced = false;
  bool resume = false;
  double checkpoint_interval = engine::Checkpointing().interval;
};

const bool registered = register_command<Run>();

}  // namespace
}  // namespace weft::cli
