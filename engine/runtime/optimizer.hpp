// An optimizer node with its state, for one stage.
#pragma once

#include "engine/compile/plan.hpp"

namespace weft::engine {

class Optimizer {
 public:
  /// It trains the weights whose gradients `plan` computes.
  Optimizer(const Node& node, const Plan& plan, Environment& environment);

  void update(const std::vector<weft_value>& gradients, float loss, const weft_clock& clock);
  void end_epoch(float loss, const weft_clock& clock);

  const Node& node() const { return instance_.node(); }
  const Value& state() const { return state_; }

 private:
  Instance instance_;
  std::vector<std::string> names_;
  std::vector<weft_value> weights_;
  Value state_;
  float loss_ = 0;
  weft_value input_;
  weft_call call_;
};

}  // namespace weft::engine
