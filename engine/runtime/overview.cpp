#include "engine/runtime/overview.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>

namespace weft::engine {
namespace {

std::string outputs_text(const Node& node, const std::vector<Value>& outputs) {
  std::string all;
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    all += text(port > 0 ? "; " : "", outputs.size() > 1 ? text(node.type->outputs[port].name, ": ") : "",
                summary_of(outputs[port].view()));
  }
  return all;
}

std::string weights_text(const Model& model, int index) {
  const Node& node = model.graph.nodes[index];
  const auto owned = model.weights.find(node.weight_owner);
  if (owned == model.weights.end()) return "";
  if (node.weight_owner != index) return "shared";
  Index count = 0;
  for (const weft_value& tensor : owned->second.weights.tensors()) count += Shape(tensor).size();
  return std::to_string(count);
}

std::string segment_text(const Plan& plan, const Segment& segment) {
  std::string line = fmt::format("  {:>9.1f} us  ", segment.nanoseconds / 1000);
  if (!segment.lanes.empty())
    line += fmt::format("{} lanes, shards of {}: ", segment.lanes.size(), segment.largest_shard);
  for (const int index : segment.operations) {
    const Operation& operation = plan.operations[index];
    if (index != segment.operations[0]) line += ", ";
    line += operation.instance != nullptr ? operation.instance->node().name + " " + operation.phase : operation.phase;
  }
  return line + "\n";
}

}  // namespace

std::vector<const std::vector<Value>*> known_outputs(Experiment& experiment) {
  std::vector<const std::vector<Value>*> outputs(experiment.model().graph.nodes.size());
  for (const StagePlans& plans : experiment.stages()) {
    for (const Plan* plan : plans.all()) {
      for (const int node : plan->inference.needed) {
        if (outputs[node] == nullptr) outputs[node] = plan->inference.nodes[node].outputs.get();
      }
    }
  }
  return outputs;
}

std::string overview(Experiment& experiment) {
  const Model& model = experiment.model();
  const std::vector<const std::vector<Value>*> outputs = known_outputs(experiment);
  std::size_t name_width = 4;
  std::size_t type_width = 4;
  for (const Node& node : model.graph.nodes) {
    name_width = std::max(name_width, node.name.size());
    type_width = std::max(type_width, node.type->name.size());
  }
  std::string table;
  const auto add_row = [&](std::string_view name, std::string_view type, std::string_view weights,
                           std::string_view gives) {
    table += text(trimmed(fmt::format("{:<{}}  {:<{}}  {:>7}  {}", name, name_width, type, type_width, weights, gives)),
                  '\n');
  };
  add_row("node", "type", "weights", "outputs");
  for (const int index : model.graph.order) {
    const Node& node = model.graph.nodes[index];
    std::string gives = outputs[index] != nullptr   ? outputs_text(node, *outputs[index])
                        : node.output_types.empty() ? ""
                                                    : "(in no stage's plan)";
    if (model.constants[index]) gives += "  (constant)";
    add_row(node.name, node.type->name, weights_text(model, index), gives);
  }
  return table + fmt::format("\n{} nodes, {} weights, peak memory about {}\n", model.graph.nodes.size(),
                             model.weight_count(), byte_size(experiment.peak_bytes()));
}

std::string schedule(Experiment& experiment) {
  std::string all;
  int number = 0;
  for (const StagePlans& plans : experiment.stages()) {
    ++number;
    for (const Plan* plan : plans.all()) {
      all += fmt::format("\nstage {}, {}", number, plan->request.training ? "training" : "evaluating");
      if (plan->inference.batch > 0)
        all += fmt::format(" {} samples of \"{}\"", plan->inference.batch, plan->request.split);
      all += fmt::format(": {}, {} shared and {} a thread\n", plan->parallel ? "on all threads" : "inline",
                         byte_size(static_cast<double>(plan->shared_bytes)),
                         byte_size(static_cast<double>(plan->workspace_bytes)));
      for (const Segment& segment : plan->segments) all += segment_text(*plan, segment);
    }
  }
  return all;
}

}  // namespace weft::engine
