#include "../hops/propagating_node.hpp"
#include "chain_hop.hpp"
#include "reciprocal.hpp"

namespace structure {
namespace {

enum class Variant { one_hop, multi_hop, accumulative, reciprocal, exponential };

/// M has a norm of 2 at most, so the terms of exp(M) after these are below 1e-9.
std::vector<HopStep> exponential_series() {
  std::vector<HopStep> steps;
  for (int term = 16; term >= 1; --term) steps.push_back({1.0F / static_cast<float>(term), 1});
  return steps;
}

struct Chain : PropagatingNode {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Chain interdependence: each position of a sequence takes in those before it, or those on both sides.");
    node.input("x", weft::f32).about("[position, ...] along instances, or [sample, position, ...] along attributes.");
    node.choice("variant", {"one_hop", "multi_hop", "accumulative", "reciprocal", "exponential"},
                "With M for one hop: M, M^hops, M + ... + M^hops, (I - M)^-1 and exp(M). Both ways, the two sums of "
                "powers become means.")
        .by_default("one_hop")
        .refuse("inverse", "it is called \"reciprocal\" here");
    node.integer("hops", "For multi_hop and accumulative.").by_default(1).range(0, 100000);
    node.flag("bi_directional", "Positions also take in those after them.").by_default(false);
    declare_common(node, true);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 8]},
                     "mixed": {"type": "structure.chain", "in": "x", "variant": "accumulative", "hops": 3}})");
  }

  void shapes(weft::Shapes& shapes) {
    const Index length = positions(shapes), hops = shapes.integer("hops");
    const auto variant = shapes.choice<Variant>("variant");
    const auto normalization = shapes.choice<Normalization>("normalization");
    const bool both_ways = shapes.flag("bi_directional");
    if (variant == Variant::one_hop && hops != 1) {
      throw weft::ParameterError("hops", "needs the variant \"multi_hop\" or \"accumulative\"");
    }
    if (variant == Variant::reciprocal) return plan(shapes, reciprocal_chain(length, both_ways, normalization));
    const double self = variant == Variant::exponential ? 0 : self_weight(shapes);
    auto polynomial = std::make_unique<Polynomial>(std::make_unique<ChainHop>(length, both_ways, self, normalization),
                                                   variant == Variant::exponential    ? exponential_series()
                                                   : variant == Variant::accumulative ? Polynomial::sum_of_powers(hops)
                                                                                      : Polynomial::power(hops));
    if (variant == Variant::accumulative && both_ways) polynomial->normalize_columns();
    plan(shapes, std::move(polynomial));
  }
};

}  // namespace

WEFT_NODE(Chain, "structure.chain");

}  // namespace structure
