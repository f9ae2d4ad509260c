// Keeps a run's clock, and writes its checkpoints when they are due.
#pragma once

#include <chrono>

#include "engine/runtime/checkpoint.hpp"

namespace weft::engine {

/// Thrown once the checkpoint of a run that must stop is written.
struct Interrupted {};

class Saver {
 public:
  using Clock = std::chrono::steady_clock;

  /// `outcome` is the run's own, and its seconds are those of earlier attempts. This one began at `start`.
  Saver(const Checkpointing& rules, std::filesystem::path folder, const Model& model, const Outcome& outcome,
        Clock::time_point start);

  /// Of all attempts.
  double seconds() const;

  /// To be called between stages, and with its `training` between the steps of one. May throw Interrupted.
  void offer(int stage, const Training* training = nullptr);

 private:
  const Checkpointing& rules_;
  std::filesystem::path folder_;
  const Model& model_;
  const Outcome& outcome_;
  Clock::time_point start_;
  double earlier_seconds_;
  double due_;
  std::string key_;
};

}  // namespace weft::engine
