#include "engine/batch/worker.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <weft/support/disk_full.hpp>
#include <weft/support/strings.hpp>

#include <csignal>

#include "engine/batch/job.hpp"
#include "engine/batch/sweep_folder.hpp"
#include "engine/pipeline/json_text.hpp"
#include "engine/report/run_folder.hpp"
#include "engine/runtime/experiment.hpp"
#include "engine/runtime/fingerprint.hpp"
#include "engine/runtime/stop_signal.hpp"

namespace weft::batch {
namespace {
namespace fs = std::filesystem;
using namespace engine;

/// What a worker takes besides the tensors of its run.
constexpr double process_bytes = 16 << 20;

std::string refusal(std::string_view status, const std::string& error) {
  return fmt::format(R"({{"status": "{}", "error": {}}})", status, json_string(error));
}

double nanoseconds_of(const Plan& plan) {
  double sum = 0;
  for (const Segment& segment : plan.segments) sum += segment.nanoseconds;
  return sum;
}

/// By the nodes' own estimates of their cost, on one core.
double planned_seconds(Experiment& experiment) {
  double nanoseconds = 0;
  for (const StagePlans& plans : experiment.stages()) {
    double epoch = plans.once ? nanoseconds_of(*plans.once) : 0;
    for (const Descent& descent : plans.descents) {
      const Inference& found = descent.full->inference;
      epoch += nanoseconds_of(*descent.full) *
               (found.samples > 0 ? static_cast<double>(found.samples) / static_cast<double>(found.batch) : 1);
    }
    nanoseconds += epoch * static_cast<double>(plans.descents.empty() ? 1 : plans.stage->epochs);
  }
  return nanoseconds * 1e-9;
}

void take_up_earlier_attempt(Experiment& experiment, const fs::path& folder, const std::string& key) {
  if (!fs::is_directory(folder)) return;
  remove_partial_files(folder);
  try {
    if (Checkpoint checkpoint = read_checkpoint(folder); checkpoint.key == key)
      experiment.resume(std::move(checkpoint));
  } catch (const InputError&) {
    // Without a sound checkpoint the run begins again, and comes to the same end.
  }
}

class Server {
 public:
  explicit Server(const Settings& settings)
      : settings_(settings),
        registry_(Registry::search_path({settings.plugin_folders.begin(), settings.plugin_folders.end()})),
        fingerprints_(settings.folder) {}

  std::string answer(const Json& request) {
    try {
      const Job job = decoder_.decode(request.at("job"));
      const std::string& action = request.at("action").text;
      Workers workers(static_cast<int>(request.at("threads").number));
      return action == "identify" ? identify(job, workers)
             : action == "check"  ? check(job, workers)
                                  : run(job, workers);
    } catch (const DiskFull& error) {
      return refusal("disk full", error.what());
    } catch (const InputError& error) {
      return refusal("invalid", error.what());
    } catch (const std::exception& error) {
      return refusal("failed", error.what());
    }
  }

 private:
  Setup setup_of(const Job& job) {
    Setup setup{.seed = job.seed};
    for (const Override& one : job.values) {
      if (one.name != "pipeline") {
        setup.overrides.push_back(one);
        continue;
      }
      const fs::path file = one.value.place.source->folder / one.value.as_text("pipeline");
      std::shared_ptr<const Source>& source = pipelines_[file];
      if (!source) source = at_place(one.value.place, [&] { return read_source(file); });
      setup.source = source;
    }
    return setup;
  }

  std::string identify(const Job& job, Workers& workers) {
    const Setup setup = setup_of(job);
    std::string answer;
    workers.enter([&] {
      Diagnostics diagnostics;
      Pipeline pipeline = read_pipeline(setup.source, setup.overrides, registry_, diagnostics);
      const Model model(pipeline, registry_, workers, setup.seed, diagnostics);
      diagnostics.throw_if_any();
      answer = fmt::format(R"({{"key": "{}", "vars": {}}})", fingerprints_.of(model.graph),
                           Json{.kind = Json::Kind::object, .items = pipeline.vars}.dump());
    });
    return answer;
  }

  std::string check(const Job& job, Workers& workers) {
    const Saver::Clock::time_point start = Saver::Clock::now();
    Experiment experiment(setup_of(job), registry_, workers);
    const std::chrono::duration<double> taken = Saver::Clock::now() - start;
    return fmt::format(R"({{"bytes": {}, "seconds": {}}})", process_bytes + experiment.peak_bytes(),
                       taken.count() + planned_seconds(experiment));
  }

  std::string run(const Job& job, Workers& workers) {
    Experiment experiment(setup_of(job), registry_, workers);
    // Only now that the inputs are read is it certain what they were.
    if (fingerprints_.of(experiment.model().graph) != job.key) {
      return refusal("changed", "the pipeline, an input file or Weft itself changed after the sweep was checked");
    }
    const fs::path folder = run_folder(settings_.folder, job.name());
    take_up_earlier_attempt(experiment, folder, job.name());
    catch_stop_signals(SecondSignal::is_ignored);
    Observer silent;
    Outcome outcome = experiment.run(folder, silent,
                                     {[&] { return job.name(); }, settings_.checkpoint_interval, settings_.time_limit});
    if (outcome.status == "interrupted" && stop_signal() == 0) {
      outcome.status = "timeout";
      outcome.error = text("it passed its time limit of ", settings_.time_limit, " s; with a longer one it goes on");
    }
    write_run_files(folder, outcome);
    if (outcome.status == "done") fs::remove(folder / checkpoint_file);
    return fmt::format(R"({{"status": "{}"}})", outcome.status);
  }

  const Settings& settings_;
  Registry registry_;
  Fingerprints fingerprints_;
  JobDecoder decoder_;
  std::map<fs::path, std::shared_ptr<const Source>> pipelines_;
};

}  // namespace

void serve(int socket, const Settings& settings) {
  ::prctl(PR_SET_NAME, "weft");
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The pool may have died before that.
  if (pollfd hangup{socket, 0, 0}; ::poll(&hangup, 1, 0) > 0) return;
  // A file that passes the size limit is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  Server server(settings);
  while (std::optional<std::string> line = receive_line(socket)) {
    const Json request = parse_json_text(std::move(*line), "a request");
    std::string answer = server.answer(request);
    // The pool counts a run's memory as free once it has the answer.
    if (request.at("job").at("bytes").number > 2 * process_bytes) ::malloc_trim(0);
    std::fflush(nullptr);
    if (!send_line(socket, std::move(answer))) return;
  }
}

}  // namespace weft::batch
