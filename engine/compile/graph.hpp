// A pipeline's nodes, linked and in an order in which they can run.
#pragma once

#include "engine/pipeline/pipeline.hpp"

namespace weft::engine {

struct Port {
  int node = -1;
  int output = 0;

  explicit operator bool() const { return node >= 0; }
  auto operator<=>(const Port&) const = default;
};

struct Function {
  int parameter = 0;
  std::vector<Port> from, to;
};

struct Node : NodeSpec {
  /// What each of `inputs` is connected to.
  std::vector<Port> sources;
  /// Each output's type, with the alternatives narrowed as far as the parameters tell.
  std::vector<std::string> output_types;
  /// The index of `owner`.
  int weight_owner = -1;
  std::vector<Function> functions;

  std::int32_t role() const { return type->table.role; }
};

struct Stage : StageSpec {
  /// The optimizers or writers.
  std::vector<int> actors;
  std::vector<Port> metric_ports;
};

struct Graph {
  /// In the pipeline's order, then the inserted conversions. One with a fault has no `type`.
  std::vector<Node> nodes;
  /// Each node after all that it reads.
  std::vector<int> order;
  /// Those without faults.
  std::vector<Stage> stages;
  std::unordered_map<std::string, int> index;
  std::unordered_map<std::string, Alias> aliases;

  /// Throws PipelineError.
  Port find_port(const Reference& reference) const;
  /// "node", or "node.port" if it is not the first.
  std::string name_of(Port port) const;
};

/// Whether the node called `name` is one of `groups`, a copy of one, or within one.
bool belongs_to(std::string_view name, const std::vector<Reference>& groups);

/// Takes the nodes and stages out of `pipeline` and resolves every name.
Graph link(Pipeline& pipeline, Diagnostics& diagnostics);

/// Fills `graph.order`. Nodes on a cycle are reported and lose their inputs.
void sort_nodes(Graph& graph, Diagnostics& diagnostics);

}  // namespace weft::engine
