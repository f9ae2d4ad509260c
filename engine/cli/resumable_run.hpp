// The folder and the checkpoints of `weft run`.
#pragma once

#include "engine/runtime/experiment.hpp"

namespace weft::cli {

class ResumableRun {
 public:
  /// `out` may be empty. Construct it before the experiment reads its inputs.
  ResumableRun(const engine::Setup& setup, std::filesystem::path out);

  /// Creates the run's folder or, with `resume`, finds the unfinished one and takes up its checkpoint. False if it has
  /// been finished already. Throws InputError.
  bool open(engine::Experiment& experiment, bool resume);

  /// Runs until the end or a stop signal.
  engine::Outcome run(engine::Experiment& experiment, engine::Observer& observer, double interval) const;

  /// Writes the run's files, and removes a checkpoint that is of no more use.
  void close(const engine::Outcome& outcome) const;

  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::string key(engine::Experiment& experiment) const;
  bool is_finished(const engine::Experiment& experiment) const;
  void find_unfinished(engine::Experiment& experiment);
  void take_up(engine::Experiment& experiment) const;

  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  const engine::Setup& setup_;
  std::string stem_;
  std::filesystem::path folder_, results_;
};

}  // namespace weft::cli
