#include "engine/compile/infer.hpp"

#include <fmt/format.h>
#include <weft/support/suggest.hpp>

#include <ranges>

#include "engine/compile/task_graph.hpp"
#include "engine/compile/weights.hpp"

namespace weft::engine {
namespace {

void require_files(const Node& node) {
  for (std::size_t index = 0; index < node.type->parameters.size(); ++index) {
    const weft_parameter& parameter = node.type->parameters[index];
    const Setting& setting = (*node.settings)[index];
    std::error_code error;
    if (parameter.type != WEFT_PATH || !setting.given || setting.integer >= 0 ||
        std::filesystem::exists(setting.text, error))
      continue;
    const std::vector<std::string> built_in = strings_of(parameter.choices);
    std::string advice = did_you_mean(std::filesystem::path(setting.text).filename().string(), built_in);
    if (advice.empty() && !built_in.empty()) advice = "; built in are " + alternatives(built_in);
    throw PipelineError(setting.place, fmt::format("{}: {}{}", setting.text,
                                                   error ? error.message() : "no such file or folder", advice));
  }
}

std::vector<weft_value> views_of(const std::vector<Value>& values) {
  std::vector<weft_value> views;
  for (const Value& value : values) views.push_back(value.view());
  return views;
}

class Inferrer {
 public:
  Inferrer(Model& model, const Request& request, const weft_clock& clock)
      : model_(model),
        graph_(model.graph),
        request_(request),
        clock_(clock),
        hoistable_(graph_.nodes.size(), !request.recompute) {
    result_.nodes.resize(graph_.nodes.size());
    for (const Feed& feed : request.feeds)
      result_.feeds.try_emplace(feed.port, Value::borrow(feed.value), feed.variable);
  }

  Inference run() && {
    prune();
    std::vector<std::vector<int>> predecessors(result_.needed.size());
    std::vector<int> position(graph_.nodes.size());
    for (int index = 0; index < std::ssize(result_.needed); ++index) {
      position[result_.needed[index]] = index;
      for (const Port source : graph_.nodes[result_.needed[index]].sources) {
        if (is_computed(source)) predecessors[index].push_back(position[source.node]);
      }
    }
    std::vector<std::exception_ptr> faults(result_.needed.size());
    TaskGraph(predecessors, [&](int index) {
      try {
        const int node = result_.needed[index];
        at_place(graph_.nodes[node].place, [&] { visit(node); });
      } catch (...) {
        faults[index] = std::current_exception();
      }
    }).run();
    finish(faults);
    return std::move(result_);
  }

 private:
  bool is_computed(Port source) const { return source && !result_.feeds.contains(source); }

  void prune() {
    std::vector<bool> needed(graph_.nodes.size());
    const auto need = [&](Port port) {
      if (is_computed(port)) needed[port.node] = true;
    };
    std::ranges::for_each(request_.outputs, need);
    std::ranges::for_each(request_.gradients, need);
    std::ranges::for_each(request_.objectives, need, &Objective::port);
    for (const int writer : request_.writers) needed[writer] = true;
    for (const int index : std::views::reverse(graph_.order)) {
      const Node& node = graph_.nodes[index];
      if (!needed[index] || node.type == nullptr) continue;
      if (node.role() == WEFT_CONSTANT || node.sources.empty()) hoistable_[index] = true;
      for (const Port source : node.sources) {
        need(source);
        if (source && hoistable_[index]) hoistable_[source.node] = true;
      }
    }
    std::ranges::copy_if(graph_.order, std::back_inserter(result_.needed), [&](int index) { return needed[index]; });
  }

  void visit(int index) {
    const Node& node = graph_.nodes[index];
    Inferred& inferred = result_.nodes[index];
    if (node.type == nullptr) return;
    bool constant_inputs = true;
    for (const Port source : node.sources) {
      if (!source) continue;
      if (is_computed(source) && !result_.nodes[source.node].outputs) return;
      constant_inputs = constant_inputs && result_.is_constant(source);
      inferred.fed = inferred.fed || !is_computed(source) || result_.nodes[source.node].fed;
    }
    if (model_.constants[index] && !inferred.fed && hoistable_[index]) {
      inferred.outputs = model_.constants[index];
      return;
    }
    require_files(node);
    const std::vector<weft_value> inputs = result_.inputs_of(graph_, index);
    for (std::size_t input = 0; input < inputs.size(); ++input) check_input(node, input, inputs[input]);
    inferred.instance = std::make_unique<Instance>(node, model_.environment);
    weft_call call = inferred.instance->blank_call();
    call.inputs = list_of(inputs);
    weft_call clocked = call;
    clocked.clock = &clock_;
    inferred.planned = inferred.instance->plan(clocked, request_.batch);
    const bool stateless = inferred.planned.weights.tensors().empty() && inferred.planned.state.tensors().empty();
    if (node.role() == WEFT_CONSTANT ||
        (node.role() == WEFT_COMPUTE && constant_inputs && stateless && hoistable_[index])) {
      inferred.outputs = std::make_shared<std::vector<Value>>(compute_once(*inferred.instance, inferred.planned, call));
      inferred.instance.reset();
      if (!inferred.fed) model_.constants[index] = inferred.outputs;
    } else {
      inferred.outputs = std::make_shared<std::vector<Value>>(std::move(inferred.planned.outputs));
    }
  }

  void check_input(const Node& node, std::size_t input, const weft_value& value) const {
    if (!node.sources[input]) return;
    check_input_type(node, input, value);
    if (node.role() != WEFT_CONSTANT || result_.is_constant(node.sources[input])) return;
    throw PipelineError(
        node.inputs[input].source->place,
        fmt::format("{} runs once, so \"{}\" must be constant, but \"{}\" depends on weights or batches",
                    node.type->name, value.name, value.origin));
  }

  static std::vector<Value> compute_once(Instance& instance, Planned& planned, weft_call call) {
    call.total_items = planned.plan.items;
    if (instance.node().role() == WEFT_CONSTANT) return instance.make(call);
    planned.prepared.allocate();
    call.prepared = planned.prepared.list();
    instance.invoke(instance.table().prepare, call);
    for (Value& output : planned.outputs) output.allocate();
    const std::vector<weft_value> outputs = views_of(planned.outputs);
    call.outputs = list_of(outputs);
    instance.invoke(instance.table().forward, call);
    return std::move(planned.outputs);
  }

  /// What must happen in one order on every run: reporting faults, and creating weights.
  void finish(const std::vector<std::exception_ptr>& faults) {
    Diagnostics diagnostics;
    bool complete = true;
    for (std::size_t position = 0; position < faults.size(); ++position) {
      const int index = result_.needed[position];
      const Inferred& inferred = result_.nodes[index];
      complete = complete && inferred.outputs;
      diagnostics.attempt(graph_.nodes[index].name, [&] {
        if (faults[position]) std::rethrow_exception(faults[position]);
        if (!inferred.instance) return;
        at_place(graph_.nodes[index].place, [&] {
          provide_weights(model_, *inferred.instance, inferred.planned, result_.inputs_of(graph_, index));
        });
        adopt_batch(graph_.nodes[index], inferred.planned.plan);
      });
    }
    diagnostics.throw_if_any();
    if (!complete) throw PipelineError(std::vector<Diagnostic>());
  }

  void adopt_batch(const Node& node, const weft_plan& plan) {
    if (plan.samples == 0) return;
    if (result_.samples != 0 && (result_.samples != plan.samples || result_.batch != plan.batch)) {
      throw PipelineError(
          node.place, fmt::format("it deals {} samples in batches of {}, but another node deals {} in batches of {}",
                                  plan.samples, plan.batch, result_.samples, result_.batch));
    }
    result_.samples = plan.samples;
    result_.batch = plan.batch;
  }

  Model& model_;
  const Graph& graph_;
  const Request& request_;
  const weft_clock& clock_;
  std::vector<bool> hoistable_;
  Inference result_;
};

}  // namespace

const Value& Inference::value(Port port) const {
  const auto feed = feeds.find(port);
  return feed != feeds.end() ? feed->second.first : (*nodes[port.node].outputs)[port.output];
}

bool Inference::is_constant(Port port) const {
  const auto feed = feeds.find(port);
  return feed != feeds.end() ? !feed->second.second : nodes[port.node].instance == nullptr;
}

std::vector<weft_value> Inference::inputs_of(const Graph& graph, int node) const {
  const Node& consumer = graph.nodes[node];
  std::vector<weft_value> inputs;
  for (std::size_t input = 0; input < consumer.sources.size(); ++input) {
    const Port source = consumer.sources[input];
    weft_value& view = inputs.emplace_back(source ? value(source).view() : Value().view());
    if (source && !is_constant(source)) view.data = nullptr;
    view.name = consumer.inputs[input].label.c_str();
    view.origin = source ? graph.nodes[source.node].name.c_str() : "";
  }
  return inputs;
}

void check_input_type(const Node& node, std::size_t input, const weft_value& value) {
  const char* wanted = node.type->inputs[std::min(input, node.type->inputs.size() - 1)].type;
  if (admits(wanted, type_of(value))) return;
  throw PipelineError(node.inputs[input].source->place, fmt::format("\"{}\" must be {}, but \"{}\" gives {}",
                                                                    value.name, wanted, value.origin, type_of(value)));
}

Inference infer(Model& model, const Request& request, const weft_clock& clock) {
  return Inferrer(model, request, clock).run();
}

}  // namespace weft::engine
