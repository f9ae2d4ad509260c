// The text files of a graph: its links, its nodes with their labels, and their features. docs/structure.md has the
// forms.
#pragma once

#include <weft/support/sparse_rows.hpp>

#include <optional>

#include "../data_set.hpp"
#include "../names.hpp"

namespace structure {

struct EdgeList {
  /// Each link's source and target.
  std::vector<std::int32_t> pairs;
  /// There were further columns, such as weights.
  bool has_more = false;
};

/// If `nodes` is empty it receives the nodes that the links name. Otherwise a link to another node is an error.
EdgeList parse_edge_list(std::string bytes, const std::string& name, Names& nodes);

struct NodeList {
  Names nodes, classes;
  /// -1 for a node without a label.
  std::vector<std::int32_t> labels;
  std::optional<Splits> splits;
};

NodeList parse_node_list(std::string bytes, const std::string& name);

/// Line i lists the features that node i has, as `index` or `index:value`. Each row is scaled to an absolute sum of 1.
weft::SparseBuilder parse_feature_lists(std::string bytes, const std::string& name, const Names& nodes);

/// A row of numbers per node, named by an id column or else in the nodes' order. Each column is standardised, unless
/// most of the table is 0: then it is taken as counts, and scaled as lists are. `left_out` receives the names of
/// columns of text or labels.
weft::SparseBuilder parse_feature_table(std::string bytes, const std::string& name, const Names& nodes,
                                        std::vector<std::string>& left_out);

}  // namespace structure
