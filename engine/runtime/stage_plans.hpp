// All that a stage needs, compiled and checked before any work begins.
#pragma once

#include <weft/support/safetensors.hpp>

#include "engine/runtime/optimizer.hpp"

namespace weft::engine {

/// One optimizer's step. Its plans' outputs are the loss and, for the stage's first optimizer, the metrics.
struct Descent {
  std::unique_ptr<Plan> full;
  /// For the short last batch of an epoch, if there is one.
  std::unique_ptr<Plan> rest;
  std::unique_ptr<Optimizer> optimizer;
};

struct StagePlans {
  const Stage* stage = nullptr;
  std::vector<Descent> descents;
  /// The evaluation, the writers' inputs, or a training stage's validation: its losses, then its metrics.
  std::unique_ptr<Plan> once;
  /// What a "load" stage loads.
  Safetensors stored;

  std::vector<const Plan*> all() const;
};

/// Faults go to `diagnostics`. With `recompute`, as Request has it.
StagePlans plan_stage(Model& model, const Stage& stage, Diagnostics& diagnostics, bool recompute = false);

}  // namespace weft::engine
