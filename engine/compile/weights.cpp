#include "engine/compile/weights.hpp"

namespace weft::engine {
namespace {

std::string layouts(const Value& weights, const Value& state) {
  std::string all;
  for (const Value* list : {&weights, &state}) {
    for (const weft_value& tensor : list->tensors())
      all += text(all.empty() ? "" : ", ", tensor.name, ' ', Shape(tensor));
  }
  return all.empty() ? "none" : all;
}

bool same_layouts(const Value& one, const Value& other) {
  return std::ranges::equal(one.tensors(), other.tensors(), [](const weft_value& left, const weft_value& right) {
    return left.type == right.type && Shape(left) == Shape(right);
  });
}

}  // namespace

Value zeros_like(const Value& declared) {
  Value zeros;
  for (const weft_value& tensor : declared.tensors()) zeros.add(tensor);
  zeros.allocate();
  return zeros;
}

void provide_weights(Model& model, Instance& instance, const Planned& planned, const std::vector<weft_value>& inputs) {
  const Node& node = instance.node();
  if (const auto known = model.weights.find(node.weight_owner); known != model.weights.end()) {
    if (same_layouts(known->second.weights, planned.weights) && same_layouts(known->second.state, planned.state))
      return;
    throw PipelineError(node.place, text("it needs the weights ", layouts(planned.weights, planned.state),
                                         ", but those of \"", model.graph.nodes[node.weight_owner].name, "\" are ",
                                         layouts(known->second.weights, known->second.state)));
  }
  if (planned.weights.tensors().empty() && planned.state.tensors().empty()) return;
  NodeWeights owned{zeros_like(planned.weights), zeros_like(planned.state)};
  weft_call call = instance.blank_call();
  call.random_key = instance.random_key(model.graph.nodes[node.weight_owner].name);
  call.inputs = list_of(inputs);
  call.weights = owned.weights.list();
  call.state = owned.state.list();
  instance.invoke(instance.table().initialize, call);
  model.weights.emplace(node.weight_owner, std::move(owned));
}

}  // namespace weft::engine
