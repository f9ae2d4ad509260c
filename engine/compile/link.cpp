#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <algorithm>

#include "engine/compile/graph.hpp"

namespace weft::engine {
namespace {

[[noreturn]] void refuse_name(const Graph& graph, const Reference& reference) {
  const std::string scope = reference.node.substr(0, reference.node.rfind('/') + 1);
  std::vector<std::string> known;
  const auto offer = [&](const std::string& name) {
    if (name.starts_with(scope) && name.find_first_of("/[", scope.size()) == std::string::npos) {
      known.push_back(name.substr(scope.size()));
    }
  };
  for (const Node& node : graph.nodes) offer(node.name);
  for (const auto& [name, alias] : graph.aliases) offer(name);
  std::ranges::sort(known);
  throw PipelineError(reference.place, unknown("node", reference.node.substr(scope.size()), known));
}

[[noreturn]] void refuse_output(const Reference& reference, const std::vector<std::string>& known) {
  if (known.empty()) throw PipelineError(reference.place, in_quotes(reference.node) + " has no outputs");
  throw PipelineError(reference.place,
                      fmt::format("\"{}\" has an {}", reference.node, unknown("output", reference.port, known)));
}

/// Follows aliases to a real node.
Reference dealias(const Graph& graph, Reference reference) {
  for (std::size_t steps = 0; steps <= graph.aliases.size(); ++steps) {
    const auto alias = graph.aliases.find(reference.node);
    if (alias == graph.aliases.end()) {
      if (!graph.index.contains(reference.node)) refuse_name(graph, reference);
      return reference;
    }
    std::vector<std::string> known;
    const auto matches = [&](const auto& output) {
      known.push_back(output.first);
      return output.first.empty() || reference.port.empty() || output.first == reference.port;
    };
    const auto output = std::ranges::find_if(alias->second.outputs, matches);
    if (output == alias->second.outputs.end()) refuse_output(reference, known);
    if (output->first.empty() && !reference.port.empty()) {
      reference.node = output->second.node;
    } else {
      reference = output->second;
    }
  }
  throw PipelineError(reference.place, in_quotes(reference.node) + " is connected to nothing but itself");
}

void require_groups(const Graph& graph, const std::vector<Reference>& groups) {
  for (const Reference& group : groups) {
    if (!graph.index.contains(group.node) && !graph.aliases.contains(group.node)) refuse_name(graph, group);
    if (!group.port.empty()) throw PipelineError(group.place, "a node's name is needed here, not a port's");
  }
}

int find_owner(const Graph& graph, const Node& node) {
  const Node* owner = &node;
  for (int steps = 0; owner->owner.node != owner->name && owner->type != nullptr; ++steps) {
    const auto next = graph.index.find(owner->owner.node);
    if (next == graph.index.end() ||
        (graph.nodes[next->second].type != node.type && graph.nodes[next->second].type != nullptr)) {
      throw PipelineError(node.owner.place, fmt::format("there is no {} called \"{}\" to share weights with",
                                                        node.type->name, owner->owner.node));
    }
    if (steps == nesting_limit) throw PipelineError(node.owner.place, "\"share\" leads round in a circle");
    owner = &graph.nodes[next->second];
  }
  return static_cast<int>(owner - graph.nodes.data());
}

void link_node(const Graph& graph, Node& node) {
  Diagnostics faults;
  for (const InputSpec& input : node.inputs) {
    Port& source = node.sources.emplace_back();
    if (input.source) faults.attempt("", [&] { source = graph.find_port(*input.source); });
  }
  faults.throw_if_any();
  node.weight_owner = find_owner(graph, node);
  require_groups(graph, node.trains);
  for (const weft_port& output : node.type->outputs) node.output_types.emplace_back(output.type);
  for (int parameter = 0; parameter < std::ssize(*node.settings); ++parameter) {
    const Setting& setting = (*node.settings)[parameter];
    if (setting.to.empty()) continue;
    Function& function = node.functions.emplace_back(Function{parameter});
    for (const Reference& port : setting.from) function.from.push_back(graph.find_port(port));
    for (const Reference& port : setting.to) function.to.push_back(graph.find_port(port));
  }
}

/// A name in "run" may be a subgraph's, and then stands for all its writers.
void find_actors(const Graph& graph, const Reference& name, std::int32_t role, std::vector<int>& actors) {
  const std::size_t before = actors.size();
  const std::vector<Reference> group{name};
  for (int index = 0; index < std::ssize(graph.nodes); ++index) {
    const Node& node = graph.nodes[index];
    if ((node.type == nullptr || node.role() == role) && belongs_to(node.name, group)) actors.push_back(index);
  }
  if (actors.size() > before) return;
  throw PipelineError(
      name.place, in_quotes(name.node) + (role == WEFT_OPTIMIZER ? " is not an optimizer"
                                                                 : " is not a writer; \"evaluate\" reports a value"));
}

Stage link_stage(const Graph& graph, const StageSpec& spec) {
  Stage stage{spec};
  require_groups(graph, stage.nodes);
  require_groups(graph, stage.freeze);
  for (const Reference& name : stage.nodes) {
    if (stage.kind == Stage::Kind::load) break;
    find_actors(graph, name, stage.kind == Stage::Kind::train ? WEFT_OPTIMIZER : WEFT_WRITER, stage.actors);
  }
  for (const Metric& metric : stage.metrics) stage.metric_ports.push_back(graph.find_port(metric.port));
  return stage;
}

}  // namespace

Port Graph::find_port(const Reference& reference) const {
  const Reference real = dealias(*this, reference);
  const int node = index.at(real.node);
  if (nodes[node].type == nullptr) return {node, 0};
  std::vector<std::string> known;
  for (const weft_port& output : nodes[node].type->outputs) {
    if (real.port.empty() || real.port == output.name) return {node, static_cast<int>(known.size())};
    known.emplace_back(output.name);
  }
  refuse_output(real, known);
}

std::string Graph::name_of(Port port) const {
  const Node& node = nodes[port.node];
  return port.output == 0 ? node.name : node.name + "." + node.type->outputs[port.output].name;
}

bool belongs_to(std::string_view name, const std::vector<Reference>& groups) {
  return std::ranges::any_of(groups, [&](const Reference& group) {
    const std::size_t length = group.node.size();
    return name.starts_with(group.node) && (name.size() == length || name[length] == '/' || name[length] == '[');
  });
}

Graph link(Pipeline& pipeline, Diagnostics& diagnostics) {
  Graph graph{.aliases = std::move(pipeline.aliases)};
  for (NodeSpec& spec : pipeline.nodes) {
    graph.index[spec.name] = static_cast<int>(graph.nodes.size());
    graph.nodes.push_back({std::move(spec)});
  }
  pipeline.nodes.clear();
  for (Node& node : graph.nodes) {
    // Once the list of faults is full, searching for more suggestions would only take time.
    if (node.type == nullptr ||
        (!diagnostics.full() && diagnostics.attempt(node.name, [&] { link_node(graph, node); })))
      continue;
    node.type = nullptr;
    node.sources.clear();
  }
  for (const StageSpec& spec : pipeline.stages) {
    diagnostics.attempt("", [&] { graph.stages.push_back(link_stage(graph, spec)); });
  }
  return graph;
}

}  // namespace weft::engine
