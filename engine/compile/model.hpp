// A graph with what outlives any one plan of it: its constants and its weights.
#pragma once

#include "engine/compile/instance.hpp"

namespace weft::engine {

struct NodeWeights {
  Value weights;
  Value state;
};

/// A stored tensor under its full name, "node.weight".
struct NamedTensor {
  std::string name;
  weft_value tensor;
};

class Model {
 public:
  /// Links and checks the graph, within Workers::enter. Faults go to `diagnostics`.
  Model(Pipeline& pipeline, const Registry& registry, Workers& workers, std::uint64_t seed, Diagnostics& diagnostics);

  /// The weights and state of the nodes that have been planned so far, or of those in `groups`.
  std::vector<NamedTensor> stored_tensors(const std::vector<Reference>& groups = {}) const;
  std::int64_t weight_count() const;

  Environment environment;
  Graph graph;
  /// By node: its outputs, once they are known to be constant.
  std::vector<std::shared_ptr<const std::vector<Value>>> constants;
  /// By the node that owns them.
  std::map<int, NodeWeights> weights;
};

}  // namespace weft::engine
