#include <weft/support/blocks.hpp>

#include "../hops/propagating_node.hpp"
#include "links.hpp"

namespace structure {
namespace {

class GraphHop : public Hop {
 public:
  GraphHop(const Links& links, double self, Normalization normalization)
      : Hop(links.nodes(), self, normalization,
            [&](Index node) {
              return std::pair<double, double>(links.leaving.count(node), links.arriving.count(node));
            }),
        links_(links) {}

  void step(bool adjoint, HopStep step, Operands operands, Index begin, Index end) const override {
    const Neighbours neighbours = adjoint ? links_.leaving : links_.arriving;
    const float *source = factors(!adjoint).data(), *target = factors(adjoint).data();
    const float own = self();
    weft::simd::for_each_block(operands.width, [=]<class Block>(Index column, Index tail) {
      const Index width = operands.width;
      const float* from = operands.from + column;
      for (Index node = begin; node < end; ++node) {
        Block sum = Block::at(from + node * width, tail);
        sum.scale(own * source[node]);
        for (const Index other : neighbours.of(node)) sum.add(Block::at(from + other * width, tail), source[other]);
        sum.scale(step.hop * target[node]);
        sum.add(Block::at(operands.origin + node * width + column, tail), step.restart);
        sum.store_to(operands.to + node * width + column, tail);
      }
    });
  }

  double nanoseconds_per_position(Index width) const override {
    const double degree = static_cast<double>(links_.leaving.ends.size()) / static_cast<double>(size());
    return (2 + degree) * (0.6 + 0.03 * static_cast<double>(width));
  }

  std::vector<std::int32_t> targets(Index node) const override {
    return {links_.leaving.of(node).begin(), links_.leaving.of(node).end()};
  }

 private:
  Links links_;
};

enum class GraphVariant { one_hop, multi_hop, accumulative, pagerank };

struct Graph : PropagatingNode {
  static void declare(weft::Declaration& node) {
    node.summary("Graph interdependence: each node takes in those that link to it.");
    node.input("x", weft::f32).about("[node, ...] along instances, or [sample, node, ...] along attributes.");
    node.input("links", Links::record);
    node.choice("variant", {"one_hop", "multi_hop", "accumulative", "pagerank"},
                "With M for one hop: M, M^hops, M + ... + M^hops, and restart (I - (1 - restart) M)^-1. PageRank reads "
                "the normalization none as row.")
        .by_default("one_hop");
    node.integer("hops", "By default 1; for PageRank, as many as bring its error below 1e-7.")
        .optional()
        .range(0, 100000);
    node.number("restart", "The chance that PageRank's walk returns to its start.").by_default(0.15).range(0.001, 1);
    declare_common(node, false);
    node.example(R"({"data": {"type": "structure.generate_nodes", "nodes": "$n * 10", "links": "$n * 30"},
                     "x": {"type": "core.random", "shape": ["$n * 10", 16]},
                     "mixed": {"type": "structure.graph", "in": ["x", "data.links"], "self_dependence": true,
                               "normalization": "row_column"}})",
                 1, 3000);
  }

  static std::vector<HopStep> steps(const weft::Parameters& parameters, GraphVariant variant) {
    Index hops = parameters.has("hops") ? parameters.integer("hops") : 1;
    if (variant == GraphVariant::one_hop && hops != 1) {
      throw weft::ParameterError("hops", "needs the variant \"multi_hop\", \"accumulative\" or \"pagerank\"");
    }
    if (variant == GraphVariant::accumulative) return Polynomial::sum_of_powers(hops);
    if (variant != GraphVariant::pagerank) return Polynomial::power(hops);
    const double restart = parameters.number("restart");
    if (!parameters.has("hops")) hops = std::lround(std::ceil(std::log(1e-7) / std::log1p(-restart)));
    if (hops == 0) return Polynomial::power(0);
    return std::vector<HopStep>(hops, {static_cast<float>(1 - restart), static_cast<float>(restart)});
  }

  void shapes(weft::Shapes& shapes) {
    const Links links(shapes.input(1));
    if (positions(shapes) != links.nodes()) {
      throw weft::InputError(shapes.input(0).description(), ", with ", positions(shapes), ' ', shapes.text("along"),
                             ", but the graph has ", links.nodes(), " nodes (from \"", shapes.input(1).value().origin,
                             "\")");
    }
    const auto variant = shapes.choice<GraphVariant>("variant");
    auto normalization = shapes.choice<Normalization>("normalization");
    if (variant == GraphVariant::pagerank && normalization == Normalization::none) normalization = Normalization::row;
    const double self = variant == GraphVariant::pagerank ? 0 : self_weight(shapes);
    plan(shapes,
         std::make_unique<Polynomial>(std::make_unique<GraphHop>(links, self, normalization), steps(shapes, variant)));
  }
};

}  // namespace

WEFT_NODE(Graph, "structure.graph");

}  // namespace structure
