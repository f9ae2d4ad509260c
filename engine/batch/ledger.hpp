// A sweep's cases with all that is known of them and of their runs.
#pragma once

#include "engine/batch/job.hpp"
#include "engine/batch/sweep_folder.hpp"

namespace weft::batch {

struct CaseEntry {
  /// One for each of the ledger's `vars`; empty where the case has no such var.
  std::vector<std::string> cells;
  /// Its fingerprint; empty if it could not be read.
  std::string key;
  /// The first case with this key, whose runs serve this one too.
  std::size_t original = 0;
  /// Why it cannot run, if so.
  std::string fault;
  /// Estimates for one run, if any is left to do.
  double bytes = 0, seconds = 0;
};

/// Runs are numbered case by case, and within a case seed by seed.
struct Ledger {
  std::size_t run_count() const { return records.size(); }
  std::size_t case_of(std::size_t run) const { return run / sweep.seeds.size(); }
  std::uint64_t seed_of(std::size_t run) const { return sweep.seeds[run % sweep.seeds.size()]; }
  /// The run that serves for this one: itself, unless its case repeats another.
  std::size_t original_of(std::size_t run) const;
  const Record& record(std::size_t run) const { return records[original_of(run)]; }
  /// The name of the run's folder.
  std::string name_of(std::size_t run) const;
  Job job(std::size_t run) const;
  /// Whether it is an original that can run and is not settled.
  bool is_missing(std::size_t run) const;
  std::vector<std::size_t> missing() const;

  /// The vars whose values differ between cases.
  std::vector<std::size_t> varied() const;
  /// Such as "layers=2 activation=tanh".
  std::string label(std::size_t case_number, const std::vector<std::size_t>& shown_vars) const;
  /// Such as "10 runs: 9 done, 1 crashed".
  std::string tally() const;

  Sweep sweep;
  /// Every name that the sweep gives a value; "pipeline" only if there are several.
  std::vector<std::string> vars;
  std::vector<CaseEntry> cases;
  std::vector<Record> records;
  /// The folders' names of the runs that are taken from other builds.
  std::unordered_map<std::size_t, std::string> adopted;
};

}  // namespace weft::batch
