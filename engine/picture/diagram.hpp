// A pipeline as boxes and arrows, with its repeats folded.
#pragma once

#include "engine/compile/graph.hpp"

namespace weft::engine {

struct Box {
  /// "hidden × 3"
  std::string title;
  std::string type;
  /// By the node's role.
  const char* fill = "";
  /// Whether a stage needs it.
  bool used = false;
  /// The boxes that it reads, each before it.
  std::vector<int> sources;
};

struct Diagram {
  std::vector<Box> boxes;
  /// The boxes beyond the limit.
  std::size_t omitted = 0;
};

/// Of a graph without faults. If it needs more than `limit` boxes, each subgraph becomes one; the rest are omitted.
Diagram diagram_of(const Graph& graph, std::size_t limit = 200);

/// For Graphviz.
std::string dot_of(const Diagram& diagram);
std::string svg_of(const Diagram& diagram);

}  // namespace weft::engine
