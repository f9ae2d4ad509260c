#include "engine/batch/batch.hpp"

#include <fmt/format.h>
#include <weft/support/file.hpp>

#include <thread>

#include "engine/batch/execute.hpp"
#include "engine/batch/other_builds.hpp"
#include "engine/batch/page.hpp"
#include "engine/batch/survey.hpp"
#include "engine/batch/tables.hpp"
#include "engine/runtime/checkpoint.hpp"
#include "engine/runtime/stop_signal.hpp"

namespace weft::batch {
namespace fs = std::filesystem;
using namespace std::chrono_literals;

Batch::Batch(Sweep sweep, Settings settings, Policy policy) : settings_(std::move(settings)), policy_(policy) {
  require_sweep_folder(settings_.folder);
  ledger_ = survey(std::move(sweep), settings_);
}

void Batch::look_for_reuse() {
  std::vector<OtherBuildsRun> done = find_in_other_builds(ledger_, settings_.folder);
  std::erase_if(done, [](const OtherBuildsRun& one) { return one.record.status != "done"; });
  if (done.empty()) return;
  fmt::print(stderr, "another build of Weft or of a plugin has done {} of the runs; {}\n", done.size(),
             policy_.reuse ? "they are reused" : "they are done anew, unless you add --reuse");
  if (policy_.reuse) adopt(ledger_, std::move(done));
}

void Batch::check() {
  for (std::size_t run = 0; policy_.retry && run < ledger_.run_count(); ++run) {
    Record& record = ledger_.records[run];
    if (!record.went_wrong() || !record.is_settled(settings_.time_limit)) continue;
    record = {};
    retried_.push_back(run);
  }
  look_for_reuse();
  check_missing(ledger_, settings_);
  if (!policy_.skip_invalid) refuse_faults(ledger_);
}

/// Without its summary a run is missing for every command and task, which so need not know of retries.
void Batch::prepare(const Claims& claims) {
  for (const std::size_t run : retried_) {
    const std::string name = ledger_.name_of(run);
    if (!claims.take(name)) continue;
    if (const Record record = read_record(settings_.folder, name); record.went_wrong()) {
      fs::remove(run_folder(settings_.folder, name) / "summary.json");
      // The checkpoint has used up the time.
      if (record.status == "timeout") fs::remove(run_folder(settings_.folder, name) / engine::checkpoint_file);
    }
    claims.release(name);
  }
}

void Batch::rehearse() {
  check();
  fmt::print("{}{}; {} to run\n", case_list(ledger_), ledger_.tally(), ledger_.missing().size());
}

bool Batch::run_here() {
  using Clock = std::chrono::steady_clock;
  check();
  const Claims claims(settings_.folder);
  prepare(claims);
  const std::vector<std::size_t> runs = ledger_.missing();
  if (runs.size() < ledger_.run_count()) fmt::print(stderr, "{}; {} to run\n", ledger_.tally(), runs.size());
  Clock::time_point refresh = Clock::now() + 10s;
  execute({runs.size(), [&](std::size_t job) { return ledger_.job(runs[job]); }}, settings_, claims,
          [&](std::size_t job, Record record) {
            ledger_.records[runs[job]] = std::move(record);
            const Clock::time_point now = Clock::now();
            if (now < refresh) return;
            // The page follows a long sweep, at no more than a hundredth of its time.
            write_results(claims, rank(ledger_));
            refresh = now + std::max<Clock::duration>(10s, 100 * (Clock::now() - now));
          });
  const bool all_done = conclude(claims);
  if (engine::stop_signal() != 0) fmt::print(stderr, "interrupted; the same command goes on from here\n");
  return all_done;
}

void Batch::submit(const Allocation& allocation) {
  submitted_ = true;
  check();
  const Claims claims(settings_.folder);
  claims.wait_and_take("submitting");
  prepare(claims);
  const std::unordered_set<std::string> queued = Queue(settings_.folder).runs();
  std::vector<std::size_t> runs = ledger_.missing();
  const std::size_t waiting =
      std::erase_if(runs, [&](std::size_t run) { return queued.contains(ledger_.name_of(run)); });
  if (waiting > 0) fmt::print("{} of the runs are in the queue already\n", waiting);
  fmt::print("{}\n", runs.empty() ? "nothing to submit" : batch::submit(ledger_, runs, settings_, allocation));
}

bool Batch::report_status() {
  if (!fs::exists(settings_.folder)) throw InputError(settings_.folder.string(), ": this sweep has not been started");
  const Claims claims(settings_.folder);
  if (policy_.reuse && !submitted_) look_for_reuse();
  const std::unordered_set<std::string> queued = Queue(settings_.folder).runs();
  std::size_t stranded = 0;
  for (const std::size_t run : ledger_.missing()) {
    const std::string name = ledger_.name_of(run);
    const bool running = claims.is_taken(name);
    // It may have ended since the survey.
    Record& record = ledger_.records[run] = read_record(settings_.folder, name);
    if (record.is_settled(settings_.time_limit)) continue;
    if (running || queued.contains(name)) {
      record = {running ? "running" : "queued"};
    } else {
      ++stranded;
    }
  }
  if (!submitted_ && std::ranges::all_of(ledger_.records, [](const Record& one) { return one.status == "pending"; })) {
    adopt(ledger_, find_in_other_builds(ledger_, settings_.folder));
    stranded -= ledger_.adopted.size();
    if (!ledger_.adopted.empty()) fmt::print(stderr, "these results are from another build of Weft or of a plugin\n");
  }
  if (const fs::path logs = settings_.folder / "slurm"; stranded > 0 && fs::exists(logs)) {
    fmt::print(stderr, "no task is left for {} of the runs; the logs in {} say why, and --requeue submits them again\n",
               stranded, logs.string());
  }
  return conclude(claims);
}

void Batch::write_results(const Claims& claims, const Standings& standings) const {
  claims.wait_and_take("results");
  engine::remove_partial_files(settings_.folder);
  write_file(settings_.folder / "results.csv", results_csv(ledger_, standings));
  write_file(settings_.folder / "report.html", sweep_page(ledger_, standings, settings_.folder));
  claims.release("results");
}

bool Batch::conclude(const Claims& claims) const {
  const Standings standings = rank(ledger_);
  write_results(claims, standings);
  fmt::print(stderr, "{}", failure_list(ledger_));
  fmt::print("{}\n{}\nresults  {}\nreport   {}\n", best_cases(ledger_, standings), ledger_.tally(),
             (settings_.folder / "results.csv").string(), (settings_.folder / "report.html").string());
  std::fflush(stdout);
  return std::ranges::all_of(standings.cases,
                             [&](const Standing& one) { return one.done == ledger_.sweep.seeds.size(); });
}

void wait_for_tasks(const fs::path& sweep_folder) {
  std::fflush(stdout);
  // Ever more seldom, for the sake of a controller that serves many.
  for (auto pause = 200ms; !Queue(sweep_folder).arrays.empty(); pause = std::min(pause * 5 / 4, 30'000ms)) {
    std::this_thread::sleep_for(pause);
  }
}

bool run_task(const fs::path& file, const Settings& settings) {
  const std::vector<Job> jobs = read_task(file);
  std::size_t done = 0;
  execute({jobs.size(), [&](std::size_t job) { return jobs[job]; }}, settings, Claims(settings.folder),
          [&](std::size_t job, const Record& record) {
            done += record.status == "done" ? 1 : 0;
            fmt::print(stderr, "{} {} {}\n", jobs[job].name(), record.status, record.error);
          });
  return done == jobs.size();
}

}  // namespace weft::batch
