#include "engine/compile/plan.hpp"

namespace weft::engine {
namespace {

/// Blames the node that writes the largest tensor.
void refuse_if_too_large(Plan& plan) {
  const double bytes = static_cast<double>(plan.shared_bytes) + static_cast<double>(plan.workspace_bytes);
  if (bytes <= memory_limit()) return;
  const Node* culprit = nullptr;
  const weft_value* largest = nullptr;
  for (Operation& operation : plan.operations) {
    operation.for_each_use([&](const Use& use) {
      const weft_value& layout = plan.slots[use.slot].layout;
      if (operation.instance == nullptr || use.access == Access::read ||
          (largest != nullptr && bytes_of(layout) <= bytes_of(*largest)))
        return;
      culprit = &operation.instance->node();
      largest = &layout;
    });
  }
  if (culprit == nullptr) return require_memory(bytes, "a step");
  Diagnostics faults;
  faults.attempt(culprit->name, [&] {
    at_place(culprit->place,
             [&] { require_memory(bytes, text("with a tensor of the shape ", Shape(*largest), ", a step")); });
  });
  faults.throw_if_any();
}

}  // namespace

std::size_t shard_bytes(const weft_value& tensor, int axis, std::int64_t count) {
  return axis < 0 ? bytes_of(tensor) : bytes_of(tensor) / tensor.shape[axis] * count;
}

std::unique_ptr<Plan> compile(Model& model, Request request) {
  auto plan = std::make_unique<Plan>();
  plan->request = std::move(request);
  plan->clock = {
      .size = sizeof(weft_clock), .training = plan->request.training ? 1 : 0, .split = plan->request.split.c_str()};
  plan->inference = infer(model, plan->request, plan->clock);
  differentiate(model, *plan);
  fuse(*plan);
  shard(*plan);
  plan_memory(*plan);
  refuse_if_too_large(*plan);
  return plan;
}

}  // namespace weft::engine
