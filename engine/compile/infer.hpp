// Drops the nodes that a request does not need, finds the shapes of the others, and computes those that are constant.
// These are one pass, since a shape may depend on a constant's elements.
#pragma once

#include "engine/compile/model.hpp"
#include "engine/compile/request.hpp"

namespace weft::engine {

struct Inferred {
  /// Null for a constant.
  std::unique_ptr<Instance> instance;
  Planned planned;
  /// With elements for a constant, and else only layouts. Null if the node, or one that it reads, has a fault.
  std::shared_ptr<const std::vector<Value>> outputs;
  /// Its outputs depend on a feed, and so must not be cached.
  bool fed = false;
};

struct Inference {
  /// The nodes that the request needs, in order.
  std::vector<int> needed;
  /// By node.
  std::vector<Inferred> nodes;
  std::map<Port, std::pair<Value, bool>> feeds;
  /// The size of the split and of this batch; 0 if no node deals out batches.
  std::int64_t samples = 0;
  std::int64_t batch = 0;

  const Value& value(Port port) const;
  bool is_constant(Port port) const;
  /// A node's inputs as its shape rule sees them.
  std::vector<weft_value> inputs_of(const Graph& graph, int node) const;
};

/// Runs independent branches in parallel, and creates and initialises the weights that are new to `model`. Throws
/// PipelineError with every fault found; without any diagnostics, if a needed node was faulty already.
Inference infer(Model& model, const Request& request, const weft_clock& clock);

/// Throws PipelineError if `value` is not of a type that input number `input` of `node` admits.
void check_input_type(const Node& node, std::size_t input, const weft_value& value);

}  // namespace weft::engine
