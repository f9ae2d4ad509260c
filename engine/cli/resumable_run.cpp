#include "engine/cli/resumable_run.hpp"

#include <fmt/format.h>
#include <weft/support/file.hpp>

#include "engine/report/run_folder.hpp"
#include "engine/runtime/fingerprint.hpp"
#include "engine/runtime/stop_signal.hpp"

namespace weft::cli {
namespace fs = std::filesystem;
using engine::checkpoint_file;
using engine::without_build;

ResumableRun::ResumableRun(const engine::Setup& setup, fs::path out)
    : setup_(setup),
      stem_(fs::path(setup.source->name).stem()),
      folder_(std::move(out)),
      results_(folder_.empty() ? "runs" : folder_) {}

/// Only a run that saves itself pays for reading its inputs again. If they are not what it read, no key may match.
std::string ResumableRun::key(engine::Experiment& experiment) const {
  engine::Fingerprints fingerprints(results_);
  const std::chrono::nanoseconds start = start_.time_since_epoch();
  try {
    const std::string key = text(fingerprints.of(experiment.model().graph), "-", setup_.seed,
                                 setup_.weights.empty() ? "" : fingerprints.of_input(setup_.weights));
    if (fingerprints.last_change() <= start.count()) return key;
  } catch (const InputError&) {
    // An input is gone, or was a pipe.
  }
  return text("unknown-", start.count());
}

bool ResumableRun::is_finished(const engine::Experiment& experiment) const {
  if (!fs::exists(folder_ / "summary.json") || fs::exists(folder_ / checkpoint_file)) return false;
  const engine::Json summary = engine::parse_json(engine::read_source(folder_ / "summary.json"));
  return summary.at("status").text == "done" && summary.at("seed").number == static_cast<double>(setup_.seed) &&
         read_file(folder_ / "pipeline.json") == experiment.pipeline().json;
}

void ResumableRun::find_unfinished(engine::Experiment& experiment) {
  const std::string wanted = key(experiment);
  std::multimap<fs::file_time_type, fs::path, std::greater<>> latest_first;
  std::error_code absent;
  for (const fs::path& folder : fs::directory_iterator(results_, absent)) {
    if (!folder.filename().string().starts_with(stem_ + "-") || !fs::exists(folder / checkpoint_file)) continue;
    latest_first.emplace(fs::last_write_time(folder / checkpoint_file), folder);
  }
  for (const std::string& acceptable : {wanted, std::string()}) {
    for (const auto& [time, folder] : latest_first) {
      if (without_build(engine::read_checkpoint(folder).key) != without_build(acceptable)) continue;
      // One that was killed before it saved anything begins again.
      if (acceptable.empty() && !engine::claim_run_folder(folder)) continue;
      folder_ = folder;
      return;
    }
  }
  throw InputError("--resume: no folder runs/", stem_,
                   "-N has a checkpoint of this pipeline with these vars, seed and input files; name one with --out");
}

void ResumableRun::take_up(engine::Experiment& experiment) const {
  if (!engine::claim_run_folder(folder_)) throw InputError(folder_.string(), ": another run is writing there");
  engine::Checkpoint checkpoint = engine::read_checkpoint(folder_);
  // A run that saved nothing begins again, whatever its inputs are.
  const std::string wanted = checkpoint.key.empty() ? "" : key(experiment);
  if (checkpoint.key != wanted) {
    if (without_build(checkpoint.key) != without_build(wanted)) {
      throw InputError(folder_.string(),
                       ": cannot be resumed, because the pipeline, a var, the seed or an input file is not what that "
                       "run had; its vars and seed are in summary.json, if it was stopped in good order");
    }
    checkpoint.outcome.notices.push_back(
        {true, "", "another build of Weft or of a plugin began this run, so it may differ from an unbroken one"});
  }
  fmt::print(stderr, "resuming {} at stage {}, step {}\n", folder_.string(), checkpoint.stage + 1,
             checkpoint.training.step + 1);
  experiment.resume(std::move(checkpoint));
}

bool ResumableRun::open(engine::Experiment& experiment, bool resume) {
  if (resume && folder_.empty()) find_unfinished(experiment);
  if (resume && is_finished(experiment)) return false;
  const bool unfinished = !folder_.empty() && fs::exists(folder_ / checkpoint_file);
  if (unfinished && !resume) {
    throw InputError(folder_.string(), ": holds an unfinished run; add --resume to go on, or choose another --out");
  }
  if (unfinished) take_up(experiment);
  if (resume && fs::is_directory(folder_) && engine::claim_run_folder(folder_)) engine::remove_partial_files(folder_);
  if (unfinished) return true;
  folder_ = engine::create_run_folder(folder_, stem_);
  // Marks the folder, so that --resume can tell a killed run's files from anyone else's.
  engine::write_checkpoint(folder_, {});
  return true;
}

engine::Outcome ResumableRun::run(engine::Experiment& experiment, engine::Observer& observer, double interval) const {
  engine::catch_stop_signals(engine::SecondSignal::kills);
  engine::Outcome outcome = experiment.run(folder_, observer, {[&] { return key(experiment); }, interval});
  if (outcome.status == "interrupted") outcome.error = "interrupted; the same command with --resume goes on from here";
  return outcome;
}

void ResumableRun::close(const engine::Outcome& outcome) const {
  engine::write_run_files(folder_, outcome);
  if (outcome.status == "done" || engine::read_checkpoint(folder_).key.empty()) fs::remove(folder_ / checkpoint_file);
}

}  // namespace weft::cli
