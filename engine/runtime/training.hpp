// One training stage, step by step.
#pragma once

#include "engine/runtime/outcome.hpp"
#include "engine/runtime/program.hpp"
#include "engine/runtime/snapshot.hpp"
#include "engine/runtime/stage_plans.hpp"

namespace weft::engine {

/// With Training::tensors and the model's weights, all that the next step depends on.
struct TrainingState {
  /// Steps done.
  std::int64_t step = 0;
  /// This epoch's losses and metrics, each weighted by its batch's size.
  std::vector<double> sums;
  /// The best value of the stage's "keep_best", negated if greater is better, and its epoch; 0 for none yet.
  double best = 0;
  std::int64_t best_epoch = 0;
  bool stopped_early = false;
  History history;
};

class Training {
 public:
  /// `number` counts the stages from 0.
  Training(Model& model, StagePlans plans, int number);

  std::int64_t steps_per_epoch() const { return steps_per_epoch_; }
  std::int64_t steps() const { return steps_per_epoch_ * stage_.epochs; }
  bool done() const { return state.stopped_early || state.step >= steps(); }
  bool next_is_short() const { return has_rest_ && (state.step + 1) % steps_per_epoch_ == 0; }
  /// Of the last step.
  double loss() const { return loss_; }

  /// One batch, and what ends an epoch if it was the last. If a loss is not finite, puts back the last weights that
  /// gave a finite one and throws RunError.
  void step();
  /// Only the updates of step(), on the next batch.
  void descend();
  /// Leaves the weights that the stage keeps.
  void finish();

  /// The optimizers' state and the kept copies of the weights.
  std::vector<NamedTensor> tensors() const;

  TrainingState state;

 private:
  struct Learner {
    std::unique_ptr<Program> full, rest;
    std::unique_ptr<Optimizer> optimizer;
  };

  void end_epoch();
  void validate(std::size_t first_column);
  void track_best(std::int64_t epoch, std::size_t first_column);
  void record(std::int64_t epoch);
  [[noreturn]] void diverge(const Node& optimizer, const std::string& what);

  const Stage& stage_;
  std::int64_t samples_ = 1;
  std::int64_t batch_ = 1;
  std::int64_t steps_per_epoch_ = 1;
  bool has_rest_ = false;
  std::vector<Learner> learners_;
  std::unique_ptr<Program> validation_;
  weft_clock clock_{};
  Snapshot last_good_;
  std::optional<Snapshot> best_;
  /// The history's columns for the epoch that has just ended.
  std::vector<double> row_;
  double loss_ = 0;
};

}  // namespace weft::engine
