#include <weft/node.hpp>

#include "links.hpp"

namespace structure {
namespace {

struct MakeLinks {
  static void declare(weft::Declaration& node) {
    node.summary("A graph from pairs of node numbers.");
    node.input("pairs", weft::i32, {"links", 2}).about("Each link's source and target, counted from 0.");
    node.integer("nodes", "How many nodes there are.").range(1, 1e9);
    node.flag("directed", "Otherwise each link also leads back.").by_default(true);
    node.output("links", Links::record);
    node.constant();
    node.example(R"({"pairs": {"type": "core.random", "shape": ["$n * 4", 2], "distribution": "integers", "high": "$n"},
                     "links": {"type": "structure.links", "in": "pairs", "nodes": "$n"}})");
  }

  explicit MakeLinks(const weft::Parameters& parameters)
      : nodes(parameters.integer("nodes")), directed(parameters.flag("directed")) {}

  void forward(weft::In pairs, weft::Make links) const {
    const std::span<const std::int32_t> ends = pairs.span<std::int32_t>();
    const auto unknown = std::ranges::find_if(ends, [&](std::int32_t end) { return end < 0 || end >= nodes; });
    if (unknown != ends.end()) {
      throw weft::InputError("link ", (unknown - ends.begin()) / 2, " names the node ", *unknown,
                             ", but the nodes are 0 to ", nodes - 1);
    }
    Links::make(links, nodes, ends, directed);
  }

  Index nodes;
  bool directed;
};

}  // namespace

WEFT_NODE(MakeLinks, "structure.links");

}  // namespace structure
