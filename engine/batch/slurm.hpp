// A sweep as Slurm job arrays. A run's state is always read from its folder, so no accounting database is needed.
#pragma once

#include <unordered_set>

#include "engine/batch/ledger.hpp"
#include "engine/batch/settings.hpp"

namespace weft::batch {

struct Allocation {
  /// For sbatch, such as "--partition=short". Of two that clash, the later counts.
  std::vector<std::string> options;
  /// Runs in each task; with 0, as many as should take a few minutes.
  std::int64_t pack = 0;
};

/// Seconds, from one of sbatch's spellings of a time: M, M:S, H:M:S, D-H, D-H:M, D-H:M:S. Throws InputError.
double parse_slurm_time(const std::string& written);

/// Cuts runs that take these `seconds` into consecutive tasks of at most `task_seconds`, and gives each task's count.
std::vector<std::size_t> pack_runs(const std::vector<double>& seconds, double task_seconds);

/// Submits the runs, and says what was done. The caller holds the folder's claim on submitting.
std::string submit(const Ledger& ledger, const std::vector<std::size_t>& runs, const Settings& settings,
                   const Allocation& allocation);

/// That of the folder's last submission. Throws InputError if there was none.
Allocation last_allocation(const std::filesystem::path& sweep_folder);

/// The tasks of one sweep folder that wait or run.
struct Queue {
  /// Asks squeue, unless nothing was ever submitted from the folder.
  explicit Queue(const std::filesystem::path& sweep_folder);

  /// The names of their runs.
  std::unordered_set<std::string> runs() const;
  void cancel() const;

  std::vector<std::filesystem::path> task_files;
  std::unordered_set<std::string> arrays;
};

std::filesystem::path task_file(const std::filesystem::path& submission, std::size_t task);
std::vector<Job> read_task(const std::filesystem::path& file);

}  // namespace weft::batch
