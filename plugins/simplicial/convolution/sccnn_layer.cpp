#include <weft/node.hpp>

#include "convolution/layer.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

/// Adds the terms of the output of one rank, in the order of the weight's last axis.
void add_terms(Filter& filter, int rank, Index order) {
  const auto with_powers = [&](int signal, std::initializer_list<Operator> laplacians) {
    filter.add_term(signal);
    for (const Operator laplacian : laplacians) filter.add_powers(laplacian, signal, order);
  };
  const auto moved = [&](Operator op) { return filter.shift(op, filter.input(source_rank(op))); };
  if (rank == 0) {
    with_powers(filter.input(0), {Operator::laplacian0});
    with_powers(moved(Operator::boundary1), {Operator::laplacian0});
  } else if (rank == 1) {
    with_powers(moved(Operator::coboundary1), {Operator::down});
    with_powers(filter.input(1), {Operator::down, Operator::up});
    with_powers(moved(Operator::boundary2), {Operator::up});
  } else {
    with_powers(filter.input(2), {Operator::laplacian2});
    with_powers(moved(Operator::coboundary2), {Operator::laplacian2});
  }
}

/// Yang and Isufi, "Convolutional learning on simplicial complexes", 2023.
struct SccnnLayer : Layer {
  static void declare(weft::Declaration& node) {
    node.summary(
        "An SCCNN layer on a whole complex: each rank is filtered together with what the boundary operators bring from "
        "the ranks beside it. Signals are [simplices, channels] or [batch, simplices, channels].");
    for (const char* name : {"vertices", "edges", "triangles"}) node.input(name, weft::f32);
    node.input("complex", complex_record);
    node.numbers("channels", "Of the outputs: one number, or one for each rank.").by_default("16").range(1, 65536);
    node.integer("order", "The highest power of each Laplacian.").by_default(1).range(1, 64);
    declare_activation(node, "none");
    node.flag("normalize", "Divides each row of a Laplacian by the sum of its absolute values.").by_default(false);
    for (const char* name : {"vertices", "edges", "triangles"}) node.output(name, weft::f32);
    node.example(EXAMPLE_KITE R"( "x0": {"type": "core.random", "shape": ["$n", 5, 3]},
        "x1": {"type": "core.random", "shape": ["$n", 6, 3]}, "x2": {"type": "core.random", "shape": ["$n", 2, 3]},
        "layer": {"type": "simplicial.sccnn_layer", "in": ["x0", "x1", "x2", "complex"], "channels": 4}})");
  }

  void shapes(weft::Shapes& shapes) {
    const Counts counts = Complex(shapes.input(3)).counts();
    const std::vector<double> channels = shapes.numbers("channels");
    if (channels.size() != 1 && channels.size() != 3)
      throw weft::ParameterError("channels", "needs one number or three");
    double nanoseconds = 0;
    for (int rank = 0; rank < 3; ++rank) {
      const weft::In input = shapes.input(rank);
      const weft::In first = shapes.input(0);
      expect_signal(shapes, rank, rank, counts[rank]);
      if (input.extent(-1) != first.extent(-1) || input.rank() != first.rank() ||
          item_count(input) != item_count(first)) {
        throw weft::InputError(first.description(), " but ", input.description(), ": batch and channels must agree");
      }
      const Index in = input.extent(-1);
      const auto out = static_cast<Index>(channels[rank % channels.size()]);
      Filter filter(in, out, activation_of(shapes), shapes.flag("normalize"));
      add_terms(filter, rank, shapes.integer("order"));
      const double deviation = 1.414 * std::sqrt(2 / static_cast<double>((in + out) * filter.term_count()));
      shapes.weight(weft::text("W", rank), {in, out, filter.term_count()}, weft::Init::normal(deviation));
      declare_signal(shapes, rank, input, counts[rank], out);
      nanoseconds += static_cast<double>(item_count(input) * counts[rank]) * filter.nanoseconds_per_row();
      add_filter(shapes, std::move(filter));
    }
    shapes.cost(nanoseconds);
  }

  template <class Kind>
  static auto by_rank(const weft::Call& call, Index place) {
    return std::array{item_data(call.get<Kind>(0), place), item_data(call.get<Kind>(1), place),
                      item_data(call.get<Kind>(2), place)};
  }

  template <class Body>
  void for_each_item(const weft::Call& call, const Body& body) const {
    const LocalComplex complex = LocalComplex::whole(Complex(call.get<weft::In>(3)));
    for (Index rank = 0; rank < 3; ++rank) {
      Lanes* workspace = filters[rank].take_workspace(call.scratch(), std::ranges::max(complex.all));
      for (Index place = 0; place < item_count(call.get<weft::In>(0)); ++place) {
        body(rank, Filter::Item{complex, filters[rank].hops(), by_rank<weft::In>(call, place)}, place, workspace);
      }
    }
  }

  void forward(const weft::Call& call) const {
    for_each_item(call, [&](Index rank, const Filter::Item& item, Index place, Lanes* workspace) {
      forward_item(call, rank, item, place, workspace);
    });
  }

  void backward(const weft::Call& call) const {
    for_each_item(call, [&](Index rank, const Filter::Item& item, Index place, Lanes* workspace) {
      backward_item(call, rank, item, place, by_rank<weft::OutGrad>(call, place), workspace);
    });
  }
};

}  // namespace

WEFT_NODE(SccnnLayer, "simplicial.sccnn_layer");

}  // namespace simplicial
