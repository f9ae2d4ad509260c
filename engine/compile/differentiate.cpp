#include <fmt/format.h>

#include <ranges>

#include "engine/compile/plan.hpp"

namespace weft::engine {
namespace {

/// The slots of one value's tensors, with -1 for a field that has no gradient.
using Slots = std::vector<int>;

weft_status add_seed(void*, const weft_call* call) {
  const auto* seed = static_cast<const float*>(call->inputs.items[0].data);
  auto* gradient = static_cast<float*>(call->outputs.items[0].data);
  for (Index index = 0, count = Shape(call->outputs.items[0]).size(); index < count; ++index)
    gradient[index] += seed[index];
  return WEFT_OK;
}

class Differentiator {
 public:
  Differentiator(const Model& model, Plan& plan)
      : model_(model), graph_(model.graph), plan_(plan), inference_(plan.inference), nodes_(graph_.nodes.size()) {}

  void run() {
    for (const int node : inference_.needed) {
      if (is_called(node)) add_forward(node);
    }
    for (Objective& objective : plan_.request.objectives) seed(objective);
    for (const int node : std::views::reverse(inference_.needed)) {
      if (is_called(node)) add_backward(node);
    }
    for (const Port port : plan_.request.outputs)
      plan_.outputs.push_back(result(bind(port, value_slots(port), Access::read)));
    for (const Port port : plan_.request.gradients)
      plan_.gradients.push_back(result(bind(port, gradient_slots(port), Access::read)));
    for (const int writer : plan_.request.writers) {
      std::vector<Binding>& bound = plan_.writer_inputs.emplace_back();
      for (const Binding& input : bind_inputs(writer, false)) bound.push_back(result(input));
    }
  }

 private:
  struct NodeSlots {
    Slots weights, state, prepared;
    bool trained = false;
    /// Its outputs depend on something whose gradient is wanted.
    bool varies = false;
  };

  bool is_called(int node) const { return inference_.nodes[node].instance && graph_.nodes[node].role() != WEFT_WRITER; }

  Slots add_slots(const std::vector<weft_value>& tensors) {
    Slots slots;
    for (const weft_value& tensor : tensors) {
      slots.push_back(static_cast<int>(plan_.slots.size()));
      plan_.slots.push_back({tensor});
    }
    return slots;
  }

  Slots add_gradient_slots(const std::vector<weft_value>& tensors, bool even_if_known) {
    Slots slots;
    for (weft_value tensor : tensors) {
      const bool differentiable = tensor.type == WEFT_F32 && (even_if_known || tensor.data == nullptr);
      tensor.data = nullptr;
      slots.push_back(differentiable ? add_slots({tensor})[0] : -1);
    }
    return slots;
  }

  const Slots& value_slots(Port port) {
    const auto [entry, is_new] = values_.try_emplace(port);
    if (is_new) entry->second = add_slots(inference_.value(port).tensors());
    return entry->second;
  }

  const Slots& gradient_slots(Port port) {
    const auto [entry, is_new] = gradients_.try_emplace(port);
    if (is_new) entry->second = add_gradient_slots(inference_.value(port).tensors(), inference_.feeds.contains(port));
    return entry->second;
  }

  bool varies(Port port) const {
    if (!port || inference_.is_constant(port)) return false;
    const auto is_f32 = [](const weft_value& tensor) { return tensor.type == WEFT_F32; };
    if (std::ranges::none_of(inference_.value(port).tensors(), is_f32)) return false;
    return std::ranges::count(plan_.request.gradients, port) > 0 ||
           (!inference_.feeds.contains(port) && nodes_[port.node].varies);
  }

  /// `axis` is a number, WEFT_OWN_AXIS or WEFT_WHOLE.
  Binding bind(Port port, const Slots& slots, Access access, int axis = WEFT_WHOLE) const {
    Binding binding{.origin = graph_.nodes[port.node].name.c_str(), .record = inference_.value(port).record()};
    for (const int slot : slots) {
      const int own = slot >= 0 && axis == WEFT_OWN_AXIS ? plan_.slots[slot].layout.item_axis : axis;
      binding.tensors.push_back({slot, access, std::max(own, -1)});
    }
    return binding;
  }

  std::vector<Binding> bind_each(const Slots& slots, Access access) const {
    std::vector<Binding> list;
    for (const int slot : slots)
      list.push_back({.name = slot >= 0 ? plan_.slots[slot].layout.name : "", .tensors = {{slot, access}}});
    return list;
  }

  Binding result(const Binding& binding) {
    for (const Use& use : binding.tensors) {
      if (use.slot >= 0) plan_.slots[use.slot].result = true;
    }
    return binding;
  }

  int input_axis(int node, std::size_t input) const {
    const Planned& planned = inference_.nodes[node].planned;
    return planned.plan.items > 0 ? planned.input_axes[input] : WEFT_WHOLE;
  }

  int output_axis(int node) const { return inference_.nodes[node].planned.plan.items > 0 ? WEFT_OWN_AXIS : WEFT_WHOLE; }

  /// With `constants_only`, as `prepare` sees them: whole, and absent unless constant.
  std::vector<Binding> bind_inputs(int index, bool constants_only) {
    const Node& node = graph_.nodes[index];
    std::vector<Binding> list(node.sources.size());
    for (std::size_t input = 0; input < list.size(); ++input) {
      const Port source = node.sources[input];
      if (source && (!constants_only || inference_.is_constant(source))) {
        list[input] =
            bind(source, value_slots(source), Access::read, constants_only ? WEFT_WHOLE : input_axis(index, input));
      }
      list[input].name = node.inputs[input].label.c_str();
    }
    return list;
  }

  std::vector<Binding> bind_outputs(int index, bool writing) {
    const NodeType& type = *graph_.nodes[index].type;
    std::vector<Binding> list;
    for (int output = 0; output < std::ssize(type.outputs); ++output) {
      const Port port{index, output};
      // A fed port's own output goes nowhere.
      const bool fed = inference_.feeds.contains(port);
      const auto [unused, is_new] = unused_outputs_.try_emplace(port);
      if (fed && is_new) unused->second = add_slots((*inference_.nodes[index].outputs)[output].tensors());
      Binding& binding =
          list.emplace_back(bind(port, fed ? unused->second : value_slots(port), Access::read, output_axis(index)));
      binding.name = type.outputs[output].name;
      for (Use& use : binding.tensors) {
        const weft_value& layout = plan_.slots[use.slot].layout;
        if (layout.data != nullptr) continue;
        const bool independent = output_axis(index) == WEFT_OWN_AXIS;
        if (writing) use.access = use.axis < 0 && (independent || layout.rank == 0) ? Access::add : Access::write;
        if (!writing && independent && use.axis < 0) use.slot = -1;
      }
    }
    return list;
  }

  /// An operation that reads the node's weights, state and prepared tensors.
  Operation operation(int node, weft_function function, const char* phase, bool on_items) {
    Operation made{inference_.nodes[node].instance.get(), function, phase};
    made.lists[inputs] = bind_inputs(node, !on_items);
    made.lists[weights] = bind_each(nodes_[node].weights, Access::read);
    made.lists[state] = bind_each(nodes_[node].state, Access::read);
    made.lists[prepared] = bind_each(nodes_[node].prepared, Access::read);
    if (on_items) {
      const weft_plan& given = inference_.nodes[node].planned.plan;
      made.items = given.items;
      made.grain = std::max<std::int64_t>(given.grain, 1);
      made.nanoseconds = given.nanoseconds;
    }
    return made;
  }

  void add(Operation made, double cost_factor = 1) {
    // Without an estimate, a call is taken to be a pass over its tensors, apart from constants that it only looks into.
    constexpr double nanoseconds_per_byte = 0.025;
    double bytes = 0;
    made.for_each_use([&](const Use& use) {
      const weft_value& layout = plan_.slots[use.slot].layout;
      if (use.axis >= 0 || layout.data == nullptr) bytes += static_cast<double>(bytes_of(layout));
      if (use.axis < 0 || (use.axis < layout.rank && layout.shape[use.axis] == made.items)) return;
      throw PipelineError(made.instance->node().place,
                          text("it works on ", made.items, " items, but one of its values is ", Shape(layout)));
    });
    made.nanoseconds = made.nanoseconds > 0 ? cost_factor * made.nanoseconds : nanoseconds_per_byte * bytes;
    made.sharded = true;
    if (made.items < 2 * made.grain || !plan_.request.optimise) made.run_whole();
    plan_.operations.push_back(std::move(made));
  }

  void add_forward(int index) {
    const Node& node = graph_.nodes[index];
    NodeSlots& own = nodes_[index];
    if (const auto owned = model_.weights.find(node.weight_owner); owned != model_.weights.end()) {
      const auto [shared, is_new] = owners_.try_emplace(node.weight_owner);
      if (is_new)
        shared->second = {add_slots(owned->second.weights.tensors()), add_slots(owned->second.state.tensors())};
      own = shared->second;
    }
    own.prepared = add_slots(inference_.nodes[index].planned.prepared.tensors());
    own.trained = !own.weights.empty() && !node.frozen && !graph_.nodes[node.weight_owner].frozen &&
                  plan_.request.trains && plan_.request.trains(node);
    own.varies = own.trained || std::ranges::any_of(node.sources, [&](Port source) { return varies(source); });
    if (node.type->table.prepare != nullptr) {
      Operation prepare = operation(index, node.type->table.prepare, "prepare", false);
      prepare.lists[prepared] = bind_each(own.prepared, Access::write);
      add(std::move(prepare));
    }
    Operation forward = operation(index, node.type->table.forward, "forward", true);
    forward.lists[outputs] = bind_outputs(index, true);
    // State outlives the plan and so is never cleared; "add" only orders those who change it.
    if (forward.items == 0) forward.lists[state] = bind_each(own.state, Access::add);
    add(std::move(forward));
  }

  void seed(Objective& objective) {
    const Value& value = inference_.value(objective.port);
    const weft_value view = value.view();
    if (view.type != WEFT_F32 || Shape(view).size() != std::ssize(objective.seed)) {
      const Node& node = graph_.nodes[objective.port.node];
      throw PipelineError(
          {Diagnostic{node.place, node.name, "a loss must be one f32 number, but this is " + summary_of(view)}});
    }
    if (!varies(objective.port)) return;
    Operation seeding{.function = add_seed, .phase = "seed"};
    seeding.lists[inputs] =
        bind_each(add_slots({describe(f32, Shape(view), -1, "seed", objective.seed.data())}), Access::read);
    seeding.lists[outputs] = bind_each(gradient_slots(objective.port), Access::add);
    add(std::move(seeding));
  }

  const Slots& weight_gradient_slots(int owner) {
    const auto [entry, is_new] = weight_gradients_.try_emplace(owner);
    if (!is_new) return entry->second;
    const std::vector<weft_value>& tensors = model_.weights.at(owner).weights.tensors();
    entry->second = add_gradient_slots(tensors, true);
    for (std::size_t index = 0; index < tensors.size(); ++index) {
      plan_.slots[entry->second[index]].result = true;
      plan_.weight_gradients.push_back(
          {graph_.nodes[owner].name + "." + tensors[index].name, tensors[index], entry->second[index]});
    }
    return entry->second;
  }

  bool is_reached(int index) const {
    for (int output = 0; output < std::ssize(graph_.nodes[index].output_types); ++output) {
      if (gradients_.contains({index, output}) && !inference_.feeds.contains({index, output})) return true;
    }
    return false;
  }

  void add_backward(int index) {
    const Node& node = graph_.nodes[index];
    const NodeSlots& own = nodes_[index];
    if (!own.varies || !is_reached(index)) return;
    if (node.type->table.backward == nullptr) {
      throw PipelineError({Diagnostic{
          node.place, node.name, node.type->name + " has no gradient, but lies between the weights and the loss"}});
    }
    Operation backward = operation(index, node.type->table.backward, "backward", true);
    backward.lists[outputs] = bind_outputs(index, false);
    for (int output = 0; output < std::ssize(node.output_types); ++output) {
      const Port port{index, output};
      const Slots slots = inference_.feeds.contains(port)
                              ? add_gradient_slots((*inference_.nodes[index].outputs)[output].tensors(), false)
                              : gradient_slots(port);
      backward.lists[output_gradients].push_back(bind(port, slots, Access::read, output_axis(index)));
    }
    for (std::size_t input = 0; input < node.sources.size(); ++input) {
      const Port source = node.sources[input];
      backward.lists[input_gradients].push_back(
          varies(source) ? bind(source, gradient_slots(source), Access::add, input_axis(index, input)) : Binding());
    }
    if (!own.trained) return add(std::move(backward), 2);
    const Slots at_prepared = add_gradient_slots(inference_.nodes[index].planned.prepared.tensors(), true);
    const std::vector<Binding> at_weights = bind_each(weight_gradient_slots(node.weight_owner), Access::add);
    backward.lists[weight_gradients] = at_weights;
    backward.lists[prepared_gradients] = bind_each(at_prepared, Access::add);
    add(std::move(backward), 2);
    if (node.type->table.prepare_backward == nullptr) return;
    Operation adjoint = operation(index, node.type->table.prepare_backward, "prepare_backward", false);
    adjoint.lists[weight_gradients] = at_weights;
    adjoint.lists[prepared_gradients] = bind_each(at_prepared, Access::read);
    add(std::move(adjoint));
  }

  const Model& model_;
  const Graph& graph_;
  Plan& plan_;
  const Inference& inference_;
  std::vector<NodeSlots> nodes_;
  std::map<int, NodeSlots> owners_;
  std::map<Port, Slots> values_, gradients_, unused_outputs_;
  std::map<int, Slots> weight_gradients_;
};

}  // namespace

void differentiate(const Model& model, Plan& plan) { Differentiator(model, plan).run(); }

}  // namespace weft::engine
