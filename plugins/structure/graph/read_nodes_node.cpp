#include <weft/node.hpp>
#include <weft/support/strings.hpp>

#include "node_data.hpp"

namespace structure {
namespace {

namespace fs = std::filesystem;

/// The folder's one file called `stem` with the extension of a table, or nothing.
std::string table_file(const fs::path& folder, const std::string& stem) {
  std::vector<std::string> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = weft::lower_case(entry.path().filename().string());
    for (const char* extension : {".csv", ".tsv", ".txt"}) {
      if (name == stem + extension || name == stem + extension + ".gz") found.push_back(entry.path().string());
    }
  }
  std::ranges::sort(found);
  if (found.size() > 1) throw weft::InputError(found[0], ": there is also ", found[1], "; keep one of them");
  return found.empty() ? "" : found[0];
}

weft::SparseBuilder read_features(const weft::Call& call, const std::string& file, const Names& nodes) {
  if (weft::extension_of(file) == ".txt") return parse_feature_lists(weft::read_text(file), file, nodes);
  if (!file.empty()) {
    std::vector<std::string> left_out;
    weft::SparseBuilder features = parse_feature_table(weft::read_text(file), file, nodes, left_out);
    for (const std::string& column : left_out)
      call.note(file + ": " + weft::in_quotes(column) + " holds text or labels and is left out");
    return features;
  }
  weft::SparseBuilder identity{nodes.size()};
  for (Index node = 0; node < nodes.size(); ++node) identity.add(node, 1), identity.end_row();
  return identity;
}

struct ReadNodes {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Reads a graph whose nodes have features and classes. Without a split column the labelled nodes are dealt 60, "
        "20 and 20 in a hundred.");
    node.path("folder",
              "Holds edges, labels (id, label, split) and, if there are any, features: each .csv, .tsv or .txt.");
    node.flag("directed", "Otherwise each link also leads back.").by_default(false);
    declare_node_data(node);
    node.example(R"({"data": {"type": "structure.read_nodes", "folder": "club"}})");
  }

  explicit ReadNodes(const weft::Parameters& parameters)
      : folder(parameters.text("folder")), directed(parameters.flag("directed")) {}

  void forward(const weft::Call& call) const {
    if (!fs::is_directory(folder)) throw weft::ParameterError("folder", folder, " is not a folder");
    const std::string edges = table_file(folder, "edges"), labels = table_file(folder, "labels");
    if (edges.empty() || labels.empty()) {
      throw weft::InputError(folder, ": there is no file \"", edges.empty() ? "edges" : "labels",
                             "\" that ends in .csv, .tsv or .txt");
    }
    NodeList list = parse_node_list(weft::read_text(labels), labels);
    if (list.classes.size() == 0) throw weft::InputError(labels, ": no node has a label; call their column \"label\"");
    const std::string features = table_file(folder, "features");
    if (features.empty()) call.note(folder + ": there is no file of features, so each node is a feature of its own");
    make_node_data(call, read_features(call, features, list.nodes), read_edge_list(call, edges, list.nodes), directed,
                   list);
  }

  std::string folder;
  bool directed;
};

}  // namespace

WEFT_NODE(ReadNodes, "structure.read_nodes");

}  // namespace structure
