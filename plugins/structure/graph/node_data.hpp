// What the nodes that read or generate a graph share.
#pragma once

#include <weft/support/file.hpp>
#include <weft/support/lookalikes.hpp>

#include "graph_files.hpp"
#include "links.hpp"

namespace structure {

inline void declare_node_data(weft::Declaration& node) {
  node.output("features", weft::SparseRows::record).about("A row per node.");
  node.output("links", Links::record);
  declare_labelled(node);
  node.output("names", weft::names_record).about("The nodes' names, in their order.");
  node.constant();
}

inline void make_node_data(const weft::Call& call, const weft::SparseBuilder& features, const EdgeList& edges,
                           bool directed, const NodeList& list) {
  features.rows().make(call.get<weft::Make>(0));
  Links::make(call.get<weft::Make>(1), list.nodes.size(), edges.pairs, directed);
  std::ranges::copy(list.labels, call.get<weft::Make>(2).tensor<std::int32_t>({list.nodes.size()}, 0).begin());
  (list.splits ? *list.splits : Splits::at_random(list.labels, 0.2, 0.2, call.random())).make(call.get<weft::Make>(3));
  weft::make_texts(call.get<weft::Make>(4), "names", list.classes.all());
  weft::make_texts(call.get<weft::Make>(5), "names", list.nodes.all());
}

/// Reads an edge list, and says so if it holds more than links.
inline EdgeList read_edge_list(const weft::Call& call, const std::string& file, Names& nodes) {
  EdgeList edges = parse_edge_list(weft::read_text(file), file, nodes);
  if (edges.has_more) call.note(file + ": only the two columns of nodes are read; every link has the weight 1");
  if (const std::string alike = weft::lookalikes(nodes.all()); !alike.empty())
    call.warn(file + ": " + alike + "; they are two nodes");
  return edges;
}

}  // namespace structure
