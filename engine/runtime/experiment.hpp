// A pipeline, checked in full and ready to run once.
#pragma once

#include <chrono>

#include "engine/runtime/saver.hpp"

namespace weft::engine {

struct Setup {
  std::shared_ptr<const Source> source;
  std::vector<Override> overrides;
  std::uint64_t seed = 0;
  /// Weights to start from, or empty.
  std::filesystem::path weights;
  /// Plans only the first stage that computes, and as `weft bench` times it.
  bool for_bench = false;
  /// Is told of every call of a node, unless it is null.
  Trace* trace = nullptr;
};

/// Told of each training step, on the thread that runs the experiment. What it throws ends the run as a failure.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void after_step(const Training&) {}
  virtual void after_stage() {}
};

class Experiment {
 public:
  /// Reads the inputs, computes the constants and plans every stage, but writes nothing. Throws InputError with every
  /// fault found, or RunError.
  Experiment(const Setup& setup, const Registry& registry, Workers& workers);

  /// Runs the stages, and leaves the weights and the writers' files in `folder`. A failure or an interruption is
  /// told in the outcome; only DiskFull is thrown.
  Outcome run(const std::filesystem::path& folder, Observer& observer, const Checkpointing& checkpointing = {});
  /// Makes `run` go on from a checkpoint, whose key the caller has compared.
  void resume(Checkpoint checkpoint);

  const Pipeline& pipeline() const { return pipeline_; }
  Model& model() { return *model_; }
  std::vector<StagePlans>& stages() { return stages_; }
  /// Constants, weights and the largest stage's working memory.
  double peak_bytes() const;

 private:
  void check(const Setup& setup, const Registry& registry);
  void run_stage(int number, const std::filesystem::path& folder, Observer& observer, Saver& saver, Outcome& outcome);
  void train(int number, Observer& observer, Saver& saver, Outcome& outcome);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Workers& workers_;
  Pipeline pipeline_;
  std::unique_ptr<Model> model_;
  std::vector<StagePlans> stages_;
  /// Where `run` begins.
  Checkpoint resumed_;
};

}  // namespace weft::engine
