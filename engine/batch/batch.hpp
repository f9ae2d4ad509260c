// What can be done with a sweep. Results go to standard output, and all else to standard error.
#pragma once

#include "engine/batch/slurm.hpp"
#include "engine/batch/standings.hpp"

namespace weft::batch {

struct Policy {
  /// Runs that went wrong are done again.
  bool retry = false;
  /// Cases that cannot run do not hold up the others.
  bool skip_invalid = false;
  /// Runs that another build has done count as done.
  bool reuse = false;
};

/// Functions that return a flag tell whether every run is done. All throw InputError before they write anything.
class Batch {
 public:
  Batch(Sweep sweep, Settings settings, Policy policy);

  /// Lists the cases, and writes nothing.
  void rehearse();
  bool run_here();
  /// Submits the missing runs that are not in the queue already.
  void submit(const Allocation& allocation);
  /// Brings the results up to date with the runs' folders and the queue. Of a sweep that this build has not begun, it
  /// shows the runs of other builds.
  bool report_status();

 private:
  void check();
  void look_for_reuse();
  void prepare(const Claims& claims);
  void write_results(const Claims& claims, const Standings& standings) const;
  bool conclude(const Claims& claims) const;

  Settings settings_;
  Policy policy_;
  Ledger ledger_;
  std::vector<std::size_t> retried_;
  bool submitted_ = false;
};

/// Returns once Slurm has no task of this folder left.
void wait_for_tasks(const std::filesystem::path& sweep_folder);

/// The work of one Slurm task.
bool run_task(const std::filesystem::path& file, const Settings& settings);

}  // namespace weft::batch
