#include <weft/node.hpp>

#include "node_data.hpp"

namespace structure {
namespace {

struct ReadGraph {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Reads an edge list with any node names. Whole numbers are put in ascending order, and other names in the "
        "order in which they first appear.");
    node.path("file", "A link per row: its source and its target.");
    node.path("nodes", "A node per row, which fixes the set of nodes and the order of their names.").optional();
    node.flag("directed", "Otherwise each link also leads back.").by_default(true);
    node.output("links", Links::record);
    node.output("names", weft::names_record).about("The nodes' names, in their order.");
    node.constant();
    node.example(R"({"rivers": {"type": "structure.read_graph", "file": "rivers.csv"}})");
  }

  explicit ReadGraph(const weft::Parameters& parameters)
      : file(parameters.text("file")), node_file(parameters.text("nodes")), directed(parameters.flag("directed")) {}

  void forward(const weft::Call& call, weft::Make links, weft::Make names) const {
    Names nodes = node_file.empty() ? Names() : parse_node_list(weft::read_text(node_file), node_file).nodes;
    const EdgeList edges = read_edge_list(call, file, nodes);
    Links::make(links, nodes.size(), edges.pairs, directed);
    weft::make_texts(names, "names", nodes.all());
  }

  std::string file, node_file;
  bool directed;
};

}  // namespace

WEFT_NODE(ReadGraph, "structure.read_graph");

}  // namespace structure
