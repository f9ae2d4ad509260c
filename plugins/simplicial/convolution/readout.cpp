#include <weft/node.hpp>

#include "convolution/domain.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

namespace simd = weft::simd;

struct Readout {
  static void declare(weft::Declaration& node) {
    node.summary("SCoNe's readout B1 X W: scores a vertex by the learned flow into it.");
    EdgeDomain::declare(node);
    node.input("candidates", weft::i32).optional().about("From simplicial.candidates; by default all vertices.");
    declare_deviation(node);
    node.output("scores", weft::f32).about("[batch, candidates]");
    node.example(EXAMPLE_CROPS R"( "layer": {"type": "simplicial.scone_layer", "in": ["flow", "crops", "batch"]},
        "scores": {"type": "simplicial.readout", "in": ["layer", "crops", "batch", "candidates"]}})",
                 5, 1000);
  }

  void shapes(weft::Shapes& shapes) {
    domain = EdgeDomain(shapes, 0);
    const weft::In features = shapes.input(0);
    const weft::In candidates = shapes.input(3);
    if (domain.cropped && !candidates) throw weft::InputError("with crops, the input \"candidates\" is needed");
    if (candidates && (features.rank() != 3 || candidates.rank() != 2 || candidates.extent(0) != features.extent(0))) {
      throw weft::InputError(features.description(), " but ", candidates.description());
    }
    if (candidates) shapes.split(3, 0);
    slots = candidates ? candidates.extent(1) : Complex(shapes.input(1)).vertex_count();
    shapes.output(0, weft::f32, {item_count(features), slots}, features.rank() == 3 ? 0 : -1);
    shapes.weight("W", {features.extent(-1), 1}, starting_weights(shapes));
    shapes.cost(2 * domain.used_rows);
  }

  /// Calls `body(slot, vertex)` for each candidate, with its number in the item's own complex.
  template <class Body>
  void for_each_candidate(weft::In candidates, Index item, Id vertices, const Body& body) const {
    for (Index slot = 0; slot < slots; ++slot) {
      const Index given = candidates ? candidates.data<Id>()[item * slots + slot] : slot;
      if (given < 0) continue;
      const Index vertex = domain.cropped ? slot + 1 : given;
      if (vertex >= vertices) throw weft::InputError("the candidate ", given, " is not on this complex");
      body(slot, vertex);
    }
  }

  void forward(const weft::Call& call, weft::In features, weft::In where, weft::In batch, weft::In candidates,
               weft::Weight weight, weft::Out scores) const {
    float* inflow = call.scratch().take(domain.most_simplices);
    const Index channels = weight.size();
    const float* factors = weight.data();
    scores.array().setZero();
    for (Index item = 0; item < item_count(features); ++item) {
      const LocalComplex complex = domain.complex_of(where, batch, item);
      const Counts counts = complex.at(0);
      std::fill_n(inflow, counts[0], 0.0F);
      const float* row = item_data(features, item);
      for (const auto [tail, head] : std::span(complex.edges, counts[1])) {
        Lanes products{};
        simd::for_each(channels, [&](Index offset, auto count) {
          products += simd::load(row + offset, count) * simd::load(factors + offset, count);
        });
        const float flow = simd::sum(products);
        inflow[tail] -= flow;
        inflow[head] += flow;
        row += channels;
      }
      float* result = scores.data() + item * slots;
      for_each_candidate(candidates, item, counts[0], [&](Index slot, Index vertex) { result[slot] = inflow[vertex]; });
    }
  }

  void backward(const weft::Call& call, weft::In features, weft::In where, weft::In batch, weft::In candidates,
                weft::Weight weight, weft::InGrad d_scores, weft::OutGrad d_features, weft::WeightGrad d_weight) const {
    float* d_inflow = call.scratch().take(domain.most_simplices);
    const Index channels = weight.size();
    for (Index item = 0; item < item_count(features); ++item) {
      const LocalComplex complex = domain.complex_of(where, batch, item);
      const Counts counts = complex.at(0);
      std::fill_n(d_inflow, counts[0], 0.0F);
      const float* d_result = d_scores.data() + item * slots;
      for_each_candidate(candidates, item, counts[0],
                         [&](Index slot, Index vertex) { d_inflow[vertex] += d_result[slot]; });
      const float* rows = item_data(features, item);
      float* d_rows = item_data(d_features, item);
      simd::for_each(channels, [&](Index offset, auto count) {
        const Lanes factors = simd::load(weight.data() + offset, count);
        Lanes d_factors{};
        for (Index edge = 0; edge < counts[1]; ++edge) {
          const float d_flow = d_inflow[complex.edges[edge][1]] - d_inflow[complex.edges[edge][0]];
          d_factors += d_flow * simd::load(rows + edge * channels + offset, count);
          if (d_rows != nullptr) simd::add_to(d_rows + edge * channels + offset, d_flow * factors, count);
        }
        if (d_weight) simd::add_to(d_weight.data() + offset, d_factors, count);
      });
    }
  }

  EdgeDomain domain;
  Index slots = 0;
};

}  // namespace

WEFT_NODE(Readout, "simplicial.readout");

}  // namespace simplicial
