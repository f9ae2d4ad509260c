#include "engine/runtime/optimizer.hpp"

#include "engine/compile/weights.hpp"

namespace weft::engine {

Optimizer::Optimizer(const Node& node, const Plan& plan, Environment& environment)
    : instance_(node, environment), input_(describe(f32, {}, -1, "loss", &loss_)), call_(instance_.blank_call()) {
  if (plan.weight_gradients.empty()) {
    throw PipelineError({Diagnostic{node.place, node.name, "its loss depends on no weight that it may train"}});
  }
  names_.reserve(plan.weight_gradients.size());
  for (const WeightGradient& trained : plan.weight_gradients) {
    weights_.emplace_back(trained.weight).name = names_.emplace_back(trained.name).c_str();
  }
  call_.inputs = {&input_, 1};
  call_.weights = list_of(weights_);
  state_ = at_place(node.place, [&] { return zeros_like(instance_.plan(call_).state); });
  call_.state = state_.list();
  instance_.invoke(instance_.table().initialize, call_);
}

void Optimizer::update(const std::vector<weft_value>& gradients, float loss, const weft_clock& clock) {
  loss_ = loss;
  call_.clock = &clock;
  call_.weight_gradients = list_of(gradients);
  instance_.invoke(instance_.table().forward, call_);
}

void Optimizer::end_epoch(float loss, const weft_clock& clock) {
  loss_ = loss;
  call_.clock = &clock;
  instance_.invoke(instance_.table().end_epoch, call_);
}

}  // namespace weft::engine
