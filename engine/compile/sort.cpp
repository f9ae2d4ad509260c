#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "engine/compile/graph.hpp"

namespace weft::engine {
namespace {

void report_cycle(Graph& graph, const std::vector<int>& members, Diagnostics& diagnostics) {
  constexpr std::size_t most_named = 8;
  std::string names;
  for (std::size_t index = 0; index < std::min(members.size(), most_named); ++index) {
    names += text(index == 0 ? "\"" : ", \"", graph.nodes[members[index]].name, '"');
  }
  const Node& first = graph.nodes[members.front()];
  diagnostics.add(first.place, first.name,
                  text("it depends on its own output, through ", names, members.size() > most_named ? " ..." : ""));
  for (const int member : members) {
    graph.nodes[member].type = nullptr;
    graph.nodes[member].sources.clear();
  }
}

}  // namespace

void sort_nodes(Graph& graph, Diagnostics& diagnostics) {
  boost::adjacency_list<> reads(graph.nodes.size());
  for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
    for (const Port source : graph.nodes[node].sources) {
      if (source) boost::add_edge(node, source.node, reads);
    }
  }
  // Tarjan's algorithm numbers a component after all that it reaches, which here is all that it reads.
  std::vector<int> component(graph.nodes.size());
  std::vector<std::vector<int>> members(boost::strong_components(reads, component.data()));
  for (int node = 0; node < std::ssize(component); ++node) members[component[node]].push_back(node);
  graph.order.clear();
  for (const std::vector<int>& group : members) {
    if (group.size() > 1 || boost::edge(group[0], group[0], reads).second) report_cycle(graph, group, diagnostics);
    graph.order.insert(graph.order.end(), group.begin(), group.end());
  }
}

}  // namespace weft::engine
