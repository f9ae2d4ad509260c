#include "engine/picture/diagram.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace weft::engine {
namespace {

/// By role: compute, varying, constant, writer, optimizer.
constexpr std::array fills{"#e7effc", "#e7effc", "#f1f2f5", "#dcf3e8", "#fdf0d5"};

/// "block[2]/bend" gives "block/bend".
std::string without_copy_numbers(std::string_view name) {
  std::string folded;
  bool within = false;
  for (const char letter : name) {
    if (!within && letter != '[') folded += letter;
    within = letter == '[' || (within && letter != ']');
  }
  return folded;
}

std::vector<bool> used_nodes(const Graph& graph) {
  std::vector<bool> used(graph.nodes.size(), graph.stages.empty());
  for (const Stage& stage : graph.stages) {
    for (const Port metric : stage.metric_ports) used[metric.node] = true;
    for (const int actor : stage.actors) {
      used[actor] = true;
      for (const Function& function : graph.nodes[actor].functions) {
        for (const Port end : function.to) used[end.node] = true;
      }
    }
  }
  for (const int node : std::views::reverse(graph.order)) {
    for (const Port source : graph.nodes[node].sources) {
      if (source && used[node]) used[source.node] = true;
    }
  }
  return used;
}

/// What a node reads, and the ends of what it evaluates.
std::vector<Port> ports_read_by(const Node& node) {
  std::vector<Port> ports = node.sources;
  for (const Function& function : node.functions) ports.insert(ports.end(), function.to.begin(), function.to.end());
  std::erase(ports, Port());
  return ports;
}

std::vector<Box> fold(const Graph& graph, bool whole_subgraphs) {
  const std::vector<bool> used = used_nodes(graph);
  std::vector<int> order = graph.order;
  std::ranges::stable_partition(order, [&](int index) { return !graph.nodes[index].output_types.empty(); });
  std::vector<Box> boxes;
  std::vector<int> copies;
  std::vector<int> box_of(graph.nodes.size());
  std::unordered_map<std::string, int> by_name;
  for (const int index : order) {
    const Node& node = graph.nodes[index];
    const std::size_t slash = whole_subgraphs ? node.name.find('/') : std::string::npos;
    const auto [entry, is_new] = by_name.emplace(without_copy_numbers(node.name.substr(0, slash)), boxes.size());
    if (is_new) {
      boxes.push_back({entry->first, slash == std::string::npos ? node.type->name : "subgraph", fills.at(node.role())});
      copies.push_back(0);
    }
    const int own = box_of[index] = entry->second;
    copies[own] += slash == std::string::npos ? 1 : 0;
    boxes[own].used = boxes[own].used || used[index];
    for (const Port source : ports_read_by(node)) {
      // One copy feeds the next through an arrow that would point backwards; the count stands for it.
      if (box_of[source.node] < own) boxes[own].sources.push_back(box_of[source.node]);
    }
  }
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    std::vector<int>& sources = boxes[index].sources;
    std::ranges::sort(sources);
    sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
    if (copies[index] > 1) boxes[index].title += text(" × ", copies[index]);
  }
  return boxes;
}

std::string dot_escaped(std::string_view words) {
  std::string safe;
  for (const char letter : words) {
    if (letter == '"' || letter == '\\') safe += '\\';
    safe += letter;
  }
  return safe;
}

}  // namespace

Diagram diagram_of(const Graph& graph, std::size_t limit) {
  Diagram diagram{fold(graph, false)};
  if (diagram.boxes.size() > limit) diagram.boxes = fold(graph, true);
  diagram.omitted = diagram.boxes.size() - std::min(diagram.boxes.size(), limit);
  diagram.boxes.resize(diagram.boxes.size() - diagram.omitted);
  return diagram;
}

std::string dot_of(const Diagram& diagram) {
  std::string dot = "digraph pipeline {\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n";
  for (std::size_t index = 0; index < diagram.boxes.size(); ++index) {
    const Box& box = diagram.boxes[index];
    dot += text("  n", index, " [label=\"", dot_escaped(box.title), "\\n", dot_escaped(box.type), "\", fillcolor=\"",
                box.fill, box.used ? "\"" : "\", style=\"rounded,dashed\"", "];\n");
    for (const int source : box.sources) dot += text("  n", source, " -> n", index, ";\n");
  }
  return dot + "}\n";
}

}  // namespace weft::engine
