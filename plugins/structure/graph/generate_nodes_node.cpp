#include <weft/node.hpp>

#include "node_data.hpp"

namespace structure {
namespace {

struct GenerateNodes {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A graph like one of citations, drawn from the run's seed: most links join nodes of one class, and each class "
        "favours some words. A twentieth of the nodes is for training.");
    node.integer("nodes", "How many nodes.").by_default(2708).range(1, 1e7);
    node.integer("links", "How many links are drawn; some may repeat.").by_default(5278).range(0, 1e8);
    node.integer("words", "How many features there are.").by_default(1433).range(1, 1e7);
    node.integer("classes", "How many classes.").by_default(7).range(1, 1e6);
    declare_node_data(node);
    node.example(R"({"data": {"type": "structure.generate_nodes", "nodes": "$n", "links": "$n * 2"}})");
  }

  explicit GenerateNodes(const weft::Parameters& parameters)
      : nodes(parameters.integer("nodes")),
        links(parameters.integer("links")),
        words(parameters.integer("words")),
        classes(std::min({parameters.integer("classes"), nodes, words})) {}

  /// A number below `count` that, with the chance `loyalty`, has the class of `node`. Number i has the class i %
  /// classes.
  std::int32_t draw(weft::Random& random, Index count, Index node, double loyalty) const {
    const Index own = node % classes, members = (count - own + classes - 1) / classes;
    return static_cast<std::int32_t>(random.uniform() < loyalty ? own + classes * random.below(members)
                                                                : random.below(count));
  }

  void forward(const weft::Call& call) const {
    constexpr int words_per_node = 18;
    weft::Random random = call.random();
    NodeList list;
    weft::SparseBuilder features{static_cast<std::int32_t>(words)};
    for (Index label = 0; label < classes; ++label) list.classes.add(std::to_string(label));
    for (Index node = 0; node < nodes; ++node) {
      list.nodes.add(std::to_string(node));
      list.labels.push_back(static_cast<std::int32_t>(node % classes));
      for (int word = 0; word < words_per_node; ++word)
        features.add(draw(random, words, node, 0.35), 1.0 / words_per_node);
      features.end_row();
    }
    EdgeList edges;
    for (Index link = 0; link < links; ++link) {
      const auto source = static_cast<std::int32_t>(random.below(nodes));
      edges.pairs.insert(edges.pairs.end(), {source, draw(random, nodes, source, 0.78)});
    }
    list.splits = Splits::at_random(list.labels, 0.2, 0.75, random);
    make_node_data(call, features, edges, false, list);
  }

  Index nodes, links, words, classes;
};

}  // namespace

WEFT_NODE(GenerateNodes, "structure.generate_nodes");

}  // namespace structure
