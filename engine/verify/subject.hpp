// One node of an example, cut loose from its graph so that it can be called on any values.
#pragma once

#include "engine/verify/example.hpp"
#include "engine/verify/sandbox.hpp"

namespace weft::engine {

struct Mode {
  bool training = false;
  /// Each input varies from step to step if the shape rule allows it, even one that is constant in the example.
  bool loose = false;
};

class Subject {
 public:
  /// Computes the node's inputs and runs its shape rule. Throws Fault if the rule contradicts the declaration.
  Subject(const Example& example, int node, Mode mode);

  const weft_node& table() const { return instance_->table(); }
  Instance& instance() const { return *instance_; }
  /// As in weft_plan.
  std::int64_t items() const { return planned_.plan.items; }
  Shard whole() const { return {0, items()}; }
  /// A call without values.
  weft_call call() const;

  /// Inputs and state, weights moved away from their initial values, and room for outputs and prepared tensors.
  const Operands& operands() const { return operands_; }
  /// Adds zeroed gradients for the outputs, and for all inputs and weights that the engine could ask for.
  Operands with_gradients(Operands operands) const;

  /// Runs `prepare`, then `forward` on each shard; by default on all items at once.
  Operands forward(Operands operands, Conditions conditions = {}, std::vector<Shard> shards = {}) const;
  /// Runs `backward` on each shard, then `prepare_backward`.
  Operands backward(Operands operands, Conditions conditions = {}, std::vector<Shard> shards = {}) const;

 private:
  void plan(const std::vector<weft_value>& layouts);
  void loosen(const Example& example, int node, std::vector<weft_value>& layouts);
  void take_inputs(const std::vector<weft_value>& layouts);
  void take_outputs();
  void invoke(weft_function function, std::string_view name, Operands& operands, Shard shard, Conditions conditions,
              const std::vector<List>& writable) const;
  void invoke_on_weights(weft_function function, std::string_view name, Operands& operands, Conditions conditions,
                         List writable) const;

  Model& model_;
  const Node& node_;
  std::unique_ptr<Program> sources_;
  /// The sources as they are planned when nothing is hoisted.
  Inference unhoisted_;
  std::unique_ptr<Instance> instance_;
  Planned planned_;
  Operands operands_;
};

}  // namespace weft::engine
