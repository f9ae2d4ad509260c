#include "engine/compile/convert.hpp"

#include "engine/pipeline/settings.hpp"

namespace weft::engine {
namespace {

void narrow_output_types(Node& node, Environment& environment) {
  const Instance instance(node, environment);
  for (int port = 0; port < std::ssize(node.output_types); ++port) {
    if (const char* type = instance.table().output_type(instance.handle(), port)) node.output_types[port] = type;
  }
}

Node conversion(const Graph& graph, Port record, const NodeType& type) {
  const Place& place = graph.nodes[record.node].place;
  PathLog no_paths;
  Node node{{.name = graph.name_of(record) + "/tensor", .type = &type, .place = place}};
  node.inputs = {{type.inputs.at(0).name, Reference{.place = place}}};
  node.settings = std::make_shared<std::vector<Setting>>(read_settings({.key_place = place}, type, "", no_paths));
  node.sources = {record};
  node.output_types = {type.outputs.at(0).type};
  node.weight_owner = static_cast<int>(graph.nodes.size());
  return node;
}

}  // namespace

void insert_conversions(Graph& graph, const Registry& registry, Environment& environment, Diagnostics& diagnostics) {
  for (Node& node : graph.nodes) {
    if (node.type == nullptr || node.type->table.output_type == nullptr) continue;
    if (!diagnostics.attempt(node.name, [&] { narrow_output_types(node, environment); })) node.type = nullptr;
  }
  std::map<Port, Port> converted;
  const std::size_t written = graph.nodes.size();
  for (std::size_t consumer = 0; consumer < written; ++consumer) {
    const NodeType* type = graph.nodes[consumer].type;
    for (std::size_t input = 0; type != nullptr && input < graph.nodes[consumer].sources.size(); ++input) {
      const Port source = graph.nodes[consumer].sources[input];
      if (!source || graph.nodes[source.node].type == nullptr) continue;
      const std::string given = graph.nodes[source.node].output_types[source.output];
      const char* wanted = type->inputs[std::min(input, type->inputs.size() - 1)].type;
      if (admits(wanted, given) || admits("tensor", given)) continue;
      const NodeType* converter = registry.converter_of(given);
      if (converter == nullptr || !admits(wanted, converter->outputs.at(0).type)) continue;
      const auto [entry, is_new] = converted.emplace(source, Port{static_cast<int>(graph.nodes.size()), 0});
      if (is_new) graph.nodes.push_back(conversion(graph, source, *converter));
      graph.nodes[consumer].sources[input] = entry->second;
    }
  }
}

}  // namespace weft::engine
