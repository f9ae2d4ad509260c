#include "graph_files.hpp"

#include <weft/support/lookalikes.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/table.hpp>

#include <numeric>

namespace structure {
namespace {

using weft::Index;
using weft::InputError;
using Words = std::vector<std::string>;

const Words source_names{"source", "src",  "from", "source id", "from node id",
                         "node 1", "id 1", "u",    "citing",    "start"};
const Words target_names{"target", "dst", "to",    "target id", "to node id", "node 2",
                         "id 2",   "v",   "cited", "end",       "destination"};
const Words node_id_names{"id", "node", "node id", "name", "vertex"};
const Words label_names{"label", "class", "category", "target", "y"};
const Words split_names{"split", "set", "subset", "part"};
constexpr double feature_limit = 1 << 24;

weft::Table table_with(std::string bytes, const std::string& name, std::initializer_list<Words> groups) {
  weft::TableOptions options;
  for (const Words& group : groups) options.names.insert(options.names.end(), group.begin(), group.end());
  return {std::move(bytes), name, options};
}

std::string_view node_name(const weft::Table& table, std::size_t row, std::size_t column) {
  const std::string_view name = table.text(row, column);
  if (name.empty()) throw InputError(table.where(row), "a node's name is missing");
  return name;
}

std::int32_t known_node(const weft::Table& table, std::size_t row, std::size_t column, const Names& nodes) {
  const std::int32_t node = nodes.find(node_name(table, row, column));
  if (node >= 0) return node;
  throw InputError(table.where(row), "the node ", weft::in_quotes(table.text(row, column)),
                   " is not in the list of nodes");
}

std::vector<std::int32_t>* named_split(Splits& splits, const weft::Table& table, std::size_t row, std::size_t column) {
  const std::string word = weft::lower_case(table.text(row, column));
  if (word == "train" || word == "training") return &splits.train;
  if (word == "val" || word == "valid" || word == "validation" || word == "dev") return &splits.val;
  if (word == "test" || word == "testing") return &splits.test;
  if (word == "none" || word == "unused" || table.is_missing(row, column)) return nullptr;
  throw InputError(table.where(row), "the split ", weft::in_quotes(table.text(row, column)),
                   " is none of train, val, test and none");
}

void scale_rows_to_one(weft::SparseBuilder& matrix) {
  for (Index row = 0; row < matrix.rows().rows(); ++row) {
    Eigen::Map<weft::Column<>> values(matrix.values.data() + matrix.starts[row],
                                      matrix.starts[row + 1] - matrix.starts[row]);
    if (const double sum = values.cast<double>().abs().sum(); sum > 0)
      values = (values.cast<double>() / sum).cast<float>();
  }
}

/// All that hold any number, but for the ids and a copy of the labels.
std::vector<std::size_t> feature_columns(const weft::Table& table, std::optional<std::size_t> id, Words& left_out) {
  const std::optional<std::size_t> label = table.find({"label", "class"});
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (column == id) continue;
    std::size_t row = 0;
    while (row < table.rows() && !table.try_number(row, column)) ++row;
    if (row < table.rows() && column != label) {
      columns.push_back(column);
    } else {
      left_out.push_back(column < table.header().size() ? table.header()[column] : weft::text("column ", column + 1));
    }
  }
  if (columns.empty()) throw InputError(table.name(), ": there is no column of numbers");
  return columns;
}

bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

}  // namespace

EdgeList parse_edge_list(std::string bytes, const std::string& name, Names& nodes) {
  const weft::Table table = table_with(std::move(bytes), name, {source_names, target_names, {"weight"}});
  if (table.rows() == 0) throw InputError(name, ": there are no links");
  if (table.columns() < 2) throw InputError(table.where(0), "a link needs two nodes");
  const bool by_position = table.columns() <= 2 && !(table.find(source_names) && table.find(target_names));
  const std::array columns{by_position ? 0 : table.column(source_names, 0),
                           by_position ? 1 : table.column(target_names, 1)};
  const bool listed = nodes.size() > 0;
  EdgeList edges{.has_more = table.columns() > 2};
  edges.pairs.reserve(2 * table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const std::size_t column : columns) {
      edges.pairs.push_back(listed ? known_node(table, row, column, nodes) : nodes.add(node_name(table, row, column)));
    }
  }
  if (!listed) {
    const std::vector<std::int32_t> renumbered = nodes.sort(false);
    for (std::int32_t& end : edges.pairs) end = renumbered[end];
  }
  return edges;
}

NodeList parse_node_list(std::string bytes, const std::string& name) {
  const weft::Table table = table_with(std::move(bytes), name, {node_id_names, label_names, split_names});
  if (table.rows() == 0) throw InputError(name, ": there are no nodes");
  const auto optional_column = [&](const Words& names, std::size_t position) {
    return table.header().empty() && position < table.columns() ? position : table.find(names);
  };
  const std::size_t id = table.column(node_id_names, 0);
  const std::optional<std::size_t> label = optional_column(label_names, 1), split = optional_column(split_names, 2);
  NodeList list;
  std::vector<std::int32_t> classes(table.rows(), -1);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const std::size_t first = list.nodes.add(node_name(table, row, id)); first != row) {
      throw InputError(table.where(row), "the node ", weft::in_quotes(table.text(row, id)), " is on line ",
                       table.line(first), " already");
    }
    if (label && !table.is_missing(row, *label)) classes[row] = list.classes.add(table.text(row, *label));
  }
  if (const std::string alike = weft::lookalikes(list.classes.all()); !alike.empty()) {
    throw InputError(name, ": the classes ", alike, "; spell them alike, or else more distinctly");
  }
  const std::vector<std::int32_t> node_of = list.nodes.sort(false), class_of = list.classes.sort(true);
  list.labels.resize(table.rows());
  Splits splits;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    list.labels[node_of[row]] = classes[row] < 0 ? -1 : class_of[classes[row]];
    std::vector<std::int32_t>* part = split ? named_split(splits, table, row, *split) : nullptr;
    if (part == nullptr) continue;
    if (classes[row] < 0) throw InputError(table.where(row), "this node is in a split, but has no label");
    part->push_back(node_of[row]);
  }
  for (auto* part : {&splits.train, &splits.val, &splits.test}) std::ranges::sort(*part);
  if (split) list.splits = std::move(splits);
  return list;
}

weft::SparseBuilder parse_feature_lists(std::string bytes, const std::string& name, const Names& nodes) {
  weft::Table table(bytes, name, {.ragged = true});
  // Empty lines stand for nodes without features only if there would be too few lines without them.
  if (table.rows() < static_cast<std::size_t>(nodes.size())) {
    table = weft::Table(std::move(bytes), name, {.ragged = true, .keep_empty_rows = true});
  }
  if (table.rows() != static_cast<std::size_t>(nodes.size())) {
    throw InputError(name, ": there are ", table.rows(), " lines of features, but ", nodes.size(), " nodes");
  }
  weft::SparseBuilder matrix;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.width(row); ++column) {
      const std::string_view cell = table.text(row, column);
      const std::size_t colon = cell.find(':');
      const bool plain = colon == std::string_view::npos;
      const std::optional<double> index =
          plain ? table.try_number(row, column) : weft::parse_number(cell.substr(0, colon));
      const std::optional<double> value = plain ? 1 : weft::parse_number(cell.substr(colon + 1));
      if (!index || !value || !(*index >= 0 && *index < feature_limit) || *index != std::floor(*index) ||
          !fits_float(*value)) {
        throw InputError(table.where(row), weft::in_quotes(cell), " is neither a feature's number, from 0 to ",
                         static_cast<Index>(feature_limit) - 1,
                         ", nor number:value; a table of values belongs in features.csv");
      }
      matrix.add(static_cast<Index>(*index), *value);
      matrix.width = std::max(matrix.width, matrix.columns.back() + 1);
    }
    matrix.end_row();
  }
  scale_rows_to_one(matrix);
  return matrix;
}

weft::SparseBuilder parse_feature_table(std::string bytes, const std::string& name, const Names& nodes,
                                        Words& left_out) {
  const weft::Table table = table_with(std::move(bytes), name, {node_id_names});
  if (table.rows() != static_cast<std::size_t>(nodes.size())) {
    throw InputError(name, ": there are ", table.rows(), " rows of features, but ", nodes.size(), " nodes");
  }
  const std::optional<std::size_t> id = table.find(node_id_names);
  const std::vector<std::size_t> columns = feature_columns(table, id, left_out);
  Eigen::ArrayXXd values(nodes.size(), columns.size());
  std::vector<bool> seen(nodes.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::size_t node = id ? known_node(table, row, *id, nodes) : row;
    if (seen[node]) throw InputError(table.where(row), "this node has a row already");
    seen[node] = true;
    for (Index feature = 0; const std::size_t column : columns) {
      if (!fits_float(values(node, feature++) = table.number(row, column))) {
        throw InputError(table.where(row), weft::in_quotes(table.text(row, column)), " is too large");
      }
    }
  }
  const bool counts = 4 * (values != 0).count() < values.size();
  for (Index feature = 0; !counts && feature < values.cols(); ++feature) {
    auto column = values.col(feature);
    column -= column.minCoeff() == column.maxCoeff() ? column[0] : column.mean();
    if (const double deviation = std::sqrt(column.square().mean()); deviation > 0) column /= deviation;
  }
  weft::SparseBuilder matrix{static_cast<std::int32_t>(values.cols())};
  for (Index node = 0; node < values.rows(); ++node) {
    for (Index feature = 0; feature < values.cols(); ++feature) {
      if (values(node, feature) != 0) matrix.add(feature, values(node, feature));
    }
    matrix.end_row();
  }
  if (counts) scale_rows_to_one(matrix);
  return matrix;
}

}  // namespace structure
