#include "engine/batch/batch.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/cli/batch_options.hpp"
#include "engine/runtime/stop_signal.hpp"

namespace weft::cli {
namespace {
namespace fs = std::filesystem;

struct Batch {
  Command describe() {
    std::vector<Option> options = shared.options(
        {{"SWEEP", "The sweep's JSON file.", &sweep_file},
         {"--set", "NAME=VALUE: fixes a var or a node.parameter in every case.", &assignments},
         {"--files", "NAME='PATTERN': gives a var each file that the pattern matches.", &patterns},
         {"--dry-run", "Checks and lists the cases, and writes nothing.", &dry_run},
         {"--status", "Brings the results up to date and shows them, but runs nothing.", &status},
         {"--retry", "Also does again the runs that failed, crashed or passed their time limit.", &policy.retry},
         {"--reuse", "Keeps the runs that another build of Weft or of a plugin has done.", &policy.reuse},
         {"--skip-invalid", "Runs the cases that pass their checks, though others do not.", &policy.skip_invalid}});
    options.insert(options.end(),
                   {{"--slurm", "Submits the missing runs as Slurm job arrays.", &slurm},
                    {"--partition", "Slurm: the partition.", &partition},
                    {"--time", "Slurm: each task's time limit, such as 2:00:00.", &time},
                    {"--pack", "Slurm: runs in each task; by default about five minutes' worth.", &pack},
                    {"--sbatch", "Slurm: another option for sbatch, as in --sbatch=--account=lab.", &sbatch},
                    {"--wait", "Slurm: waits for the tasks, and shows the results.", &wait},
                    {"--cancel", "Slurm: cancels the tasks; their runs save themselves.", &cancel},
                    {"--requeue", "Slurm: as --slurm, with the options of the last submission.", &requeue}});
    return {"batch", "Runs a sweep of experiments, or what is missing of it, and shows which did best.", options};
  }

  int run() {
    require_consistent_options();
    if (shared.out.empty()) shared.out = "runs" / fs::path(sweep_file).stem();
    if (cancel) return cancel_tasks();
    batch::Amendments amendments;
    for (const std::string& one : assignments) amendments.values.push_back(engine::parse_override(one));
    for (const std::string& one : patterns) amendments.file_patterns.push_back(engine::parse_override(one));
    batch::Sweep sweep = batch::parse_sweep(engine::read_source(sweep_file), amendments);
    batch::Settings settings = shared.settings();
    sweep.time_limit = settings.time_limit = shared.time_limit > 0 ? shared.time_limit : sweep.time_limit;
    const batch::Allocation wanted = allocation();
    const bool submits = (slurm || requeue) && !status;
    if (submits) {
      // This is a login node, which others share and whose memory is not that of the tasks.
      settings.cores = std::min(batch::available_cores(), 4);
      if (shared.memory.empty()) settings.memory = INFINITY;
    }
    batch::Batch work(std::move(sweep), settings, policy);
    if (dry_run) return work.rehearse(), done;
    if (submits) work.submit(wanted);
    if (wait) batch::wait_for_tasks(settings.folder);
    if (status || wait) return work.report_status() ? done : failed;
    if (submits) return fmt::print("Add --status to see the results so far.\n"), done;
    const bool all_done = work.run_here();
    engine::die_of_stop_signal();
    return all_done ? done : failed;
  }

  void require_consistent_options() const {
    if ((status && cancel) || ((status || cancel) && (requeue || dry_run))) {
      throw InputError("--status and --cancel go neither together nor with --requeue or --dry-run");
    }
    if (!slurm && !requeue && (!partition.empty() || !time.empty() || pack != 0 || !sbatch.empty())) {
      throw InputError("--partition, --time, --pack and --sbatch need --slurm; a run's own limit is --time-limit");
    }
    if (pack < 0) throw InputError("--pack must be at least 1");
  }

  batch::Allocation allocation() const {
    batch::Allocation wanted = requeue ? batch::last_allocation(shared.out) : batch::Allocation();
    std::vector<std::string>& options = wanted.options;
    if (!partition.empty()) options.push_back("--partition=" + partition);
    if (!time.empty()) batch::parse_slurm_time(time), options.push_back("--time=" + time);
    if (!shared.memory.empty()) {
      options.push_back(fmt::format("--mem={:.0f}M", std::ceil(batch::parse_memory(shared.memory) / (1 << 20))));
    }
    if (shared.jobs > 0) options.push_back(text("--cpus-per-task=", shared.jobs));
    options.insert(options.end(), sbatch.begin(), sbatch.end());
    if (pack > 0) wanted.pack = pack;
    return wanted;
  }

  int cancel_tasks() const {
    const batch::Queue queue(shared.out);
    queue.cancel();
    fmt::print("tasks of {} cancelled: {}\n", shared.out, queue.task_files.size());
    return done;
  }

  BatchOptions shared;
  batch::Policy policy;
  std::string sweep_file, partition, time;
  std::vector<std::string> assignments, patterns, sbatch;
  std::int64_t pack = 0;
  bool dry_run = false, status = false, slurm = false, wait = false, cancel = false, requeue = false;
};

const bool registered = register_command<Batch>();

}  // namespace
}  // namespace weft::cli
