#include "engine/compile/model.hpp"

#include "engine/compile/convert.hpp"

namespace weft::engine {

Model::Model(Pipeline& pipeline, const Registry& registry, Workers& workers, std::uint64_t seed,
             Diagnostics& diagnostics)
    : environment{workers, seed}, graph(link(pipeline, diagnostics)) {
  insert_conversions(graph, registry, environment, diagnostics);
  sort_nodes(graph, diagnostics);
  constants.resize(graph.nodes.size());
}

std::vector<NamedTensor> Model::stored_tensors(const std::vector<Reference>& groups) const {
  std::vector<NamedTensor> all;
  for (const auto& [node, owned] : weights) {
    const std::string& name = graph.nodes[node].name;
    if (!groups.empty() && !belongs_to(name, groups)) continue;
    for (const Value* list : {&owned.weights, &owned.state}) {
      for (const weft_value& tensor : list->tensors()) all.push_back({name + "." + tensor.name, tensor});
    }
  }
  return all;
}

std::int64_t Model::weight_count() const {
  std::int64_t count = 0;
  for (const auto& [node, owned] : weights) {
    for (const weft_value& tensor : owned.weights.tensors()) count += Shape(tensor).size();
  }
  return count;
}

}  // namespace weft::engine
