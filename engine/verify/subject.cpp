#include "engine/verify/subject.hpp"

#include <weft/random.hpp>
#include <weft/support/strings.hpp>

#include "engine/compile/weights.hpp"

namespace weft::engine {
namespace {

/// Whether a tensor has the rank and the fixed extents of a declared shape such as "[2, points]".
bool fits(const weft_value& tensor, std::string_view declared) {
  if (!declared.starts_with('[') || declared.find("...") != std::string_view::npos) return true;
  std::istringstream extents{std::string(declared.substr(1, declared.size() - 2))};
  int axis = 0;
  for (std::string extent; std::getline(extents, extent, ','); ++axis) {
    const std::optional<double> fixed = parse_number(trimmed(extent));
    if (axis == tensor.rank || (fixed && *fixed != static_cast<double>(tensor.shape[axis]))) return false;
  }
  return axis == tensor.rank;
}

void cut_along(Tensor& tensor, int axis, std::int64_t items) {
  tensor.axis = items == 0 ? -1 : std::max(axis == WEFT_OWN_AXIS ? tensor.layout.item_axis : axis, -1);
  if (tensor.axis < 0 || (tensor.axis < tensor.layout.rank && tensor.layout.shape[tensor.axis] == items)) return;
  throw Fault("shapes: it claims ", items, " items along axis ", tensor.axis, " of ", tensor.label, ", which is ",
              Shape(tensor.layout));
}

void mark_constants(Operand& operand, const weft_value& layout) {
  for (std::size_t field = 0; field < operand.tensors.size(); ++field) {
    operand.tensors[field].constant = (layout.type == WEFT_RECORD ? layout.fields[field] : layout).data != nullptr;
  }
}

}  // namespace

Subject::Subject(const Example& example, int node, Mode mode)
    : model_(example.model()),
      node_(model_.graph.nodes[node]),
      sources_(example.run(example.inputs_request(node, mode.training))) {
  std::vector<weft_value> layouts = sources_->plan().inference.inputs_of(model_.graph, node);
  plan(layouts);
  provide_weights(model_, *instance_, planned_, layouts);
  if (mode.loose) loosen(example, node, layouts);
  take_inputs(layouts);
  if (node_.role() != WEFT_CONSTANT) take_outputs();
  operands_[prepared] = operands_of(planned_.prepared.tensors(), "prepared tensor");
  const auto owned = model_.weights.find(node_.weight_owner);
  if (owned == model_.weights.end()) return;
  operands_[weights] = operands_of(owned->second.weights.tensors(), "weight");
  operands_[state] = operands_of(owned->second.state.tensors(), "state");
  // Weights often start at zero or at the identity, where wrong gradients look right.
  Random random(1);
  for (Tensor* tensor : tensors_of(operands_[weights])) {
    for (float& weight : tensor->floats()) weight += static_cast<float>(random.uniform(-0.2, 0.2));
  }
}

void Subject::plan(const std::vector<weft_value>& layouts) {
  instance_ = std::make_unique<Instance>(node_, model_.environment);
  weft_call asked = instance_->blank_call();
  asked.clock = &sources_->plan().clock;
  asked.inputs = list_of(layouts);
  planned_ = instance_->plan(asked);
}

void Subject::loosen(const Example& example, int node, std::vector<weft_value>& layouts) {
  std::vector<weft_value> loose = layouts;
  try {
    Request request = example.inputs_request(node, sources_->plan().request.training);
    request.recompute = true;
    unhoisted_ = infer(model_, request, sources_->plan().clock);
    loose = unhoisted_.inputs_of(model_.graph, node);
  } catch (const PipelineError&) {
    // Some source needs constant inputs, so records stay as they are.
  }
  for (std::size_t input = 0; input < layouts.size(); ++input) {
    loose[input].data = nullptr;
    std::swap(layouts[input], loose[input]);
    try {
      plan(layouts);
    } catch (const PipelineError&) {
      layouts[input] = loose[input];
    }
  }
  plan(layouts);
}

void Subject::take_inputs(const std::vector<weft_value>& layouts) {
  std::size_t connected = 0;
  for (std::size_t input = 0; input < layouts.size(); ++input) {
    weft_value value = node_.sources[input] ? sources_->output(connected++) : layouts[input];
    value.name = layouts[input].name;
    Operand& operand = operands_[inputs].emplace_back(operand_of(value, "input"));
    mark_constants(operand, layouts[input]);
    for (Tensor& tensor : operand.tensors) cut_along(tensor, planned_.input_axes[input], items());
  }
}

void Subject::take_outputs() {
  for (std::size_t output = 0; output < planned_.outputs.size(); ++output) {
    const weft_port& port = node_.type->outputs[output];
    weft_value layout = planned_.outputs[output].view();
    layout.name = port.name;
    if (!admits(port.type, type_of(layout)) ||
        (layout.type != WEFT_RECORD && port.shape != nullptr && !fits(layout, port.shape))) {
      throw Fault("shapes: the output \"", port.name, "\" is declared as ", port.type, ' ',
                  port.shape != nullptr ? port.shape : "", ", but the shape rule gives ", summary_of(layout));
    }
    Operand& operand = operands_[outputs].emplace_back(operand_of(layout, "output"));
    mark_constants(operand, layout);
    for (Tensor& tensor : operand.tensors) cut_along(tensor, WEFT_OWN_AXIS, items());
  }
}

weft_call Subject::call() const {
  weft_call call = instance_->blank_call();
  call.clock = &sources_->plan().clock;
  call.total_items = items();
  return call;
}

Operands Subject::with_gradients(Operands operands) const {
  for (const auto& [values, gradients] :
       {std::pair(outputs, output_gradients), std::pair(inputs, input_gradients), std::pair(weights, weight_gradients),
        std::pair(prepared, prepared_gradients)}) {
    for (const Operand& operand : operands[values]) operands[gradients].push_back(gradient_of(operand));
  }
  if (operands[weights].empty()) operands[prepared_gradients].clear();
  for (std::size_t input = 0; input < node_.sources.size(); ++input) {
    Operand& gradient = operands[input_gradients][input];
    const bool leads_nowhere =
        gradient.record != nullptr && model_.graph.nodes[node_.sources[input].node].type->table.backward == nullptr;
    if (leads_nowhere || std::ranges::all_of(gradient.tensors, [](const Tensor& one) { return one.size() == 0; })) {
      gradient = {};
    }
  }
  return operands;
}

void Subject::invoke(weft_function function, std::string_view name, Operands& operands, Shard shard,
                     Conditions conditions, const std::vector<List>& writable) const {
  Sandbox sandbox(operands, shard, conditions);
  instance_->invoke(function, sandbox.guard(call()));
  sandbox.finish(name, writable);
}

void Subject::invoke_on_weights(weft_function function, std::string_view name, Operands& operands,
                                Conditions conditions, List writable) const {
  if (function == nullptr) return;
  Operands visible = operands;
  for (const List hidden : {outputs, output_gradients, input_gradients}) visible[hidden].clear();
  for (Operand& input : visible[inputs]) {
    if (!std::ranges::all_of(input.tensors, &Tensor::constant)) input.tensors.clear();
  }
  invoke(function, name, visible, whole(), conditions, {writable});
  operands[writable] = std::move(visible[writable]);
}

Operands Subject::forward(Operands operands, Conditions conditions, std::vector<Shard> shards) const {
  for (Tensor* tensor : tensors_of(operands[prepared])) std::ranges::fill(tensor->bytes, conditions.filler);
  for (Tensor* tensor : tensors_of(operands[outputs])) {
    const bool sum = tensor->axis < 0 && (items() > 0 || tensor->layout.rank == 0);
    if (!tensor->constant) std::ranges::fill(tensor->bytes, sum ? std::byte() : conditions.filler);
  }
  invoke_on_weights(table().prepare, "prepare", operands, conditions, prepared);
  if (shards.empty()) shards.push_back(whole());
  for (const Shard shard : shards) {
    invoke(table().forward, "forward", operands, shard, conditions, {outputs, items() == 0 ? state : outputs});
  }
  return operands;
}

Operands Subject::backward(Operands operands, Conditions conditions, std::vector<Shard> shards) const {
  // A shard's backward pass may run before the sums over all shards are known.
  for (Tensor* tensor : tensors_of(operands[outputs])) {
    if (items() > 0 && tensor->axis < 0 && !tensor->constant) *tensor = {};
  }
  if (shards.empty()) shards.push_back(whole());
  for (const Shard shard : shards) {
    invoke(table().backward, "backward", operands, shard, conditions,
           {input_gradients, weight_gradients, prepared_gradients});
  }
  if (!operands[weight_gradients].empty()) {
    invoke_on_weights(table().prepare_backward, "prepare_backward", operands, conditions, weight_gradients);
  }
  return operands;
}

}  // namespace weft::engine
