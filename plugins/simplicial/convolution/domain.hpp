// Where a signal lives: on a whole complex, or on each sample's crop.
#pragma once

#include <weft/shapes.hpp>

#include "convolution/crops.hpp"

namespace simplicial {

inline constexpr const char* complex_or_crops = "simplicial.complex|simplicial.crops";

inline bool is_cropped(weft::ConstView domain) { return std::string_view(domain.value().record) == crops_record; }

/// A signal is [simplices, channels] or [batch, simplices, channels]; these are for both.
inline Index item_count(weft::ConstView signal) { return signal.product(0, signal.rank() - 2); }
template <class View>
auto* item_data(const View& signal, Index item) {
  return signal ? signal.data() + item * signal.extent(-2) * signal.extent(-1) : nullptr;
}

/// Checks that input number `index` is a signal with `rows` on simplices of that rank, and shards its batch.
void expect_signal(weft::Shapes& shapes, Index index, int rank, Index rows);
/// Declares an output with the batch of the signal `like`.
void declare_signal(weft::Shapes& shapes, int port, weft::ConstView like, Index rows, Index channels);

/// The parameter "deviation" of SCoNe's layer and readout, and the starting weights that it asks for.
inline void declare_deviation(weft::Declaration& node) {
  node.number("deviation", "Starts from normal weights of this deviation instead of Glorot's.").optional().at_least(0);
}
inline weft::Init starting_weights(const weft::Parameters& parameters) {
  return parameters.has("deviation") ? weft::Init::normal(parameters.number("deviation")) : weft::Init::glorot();
}

/// The first three inputs of the nodes that work on both kinds of domain: a signal on edges, the domain and the batch.
class EdgeDomain {
 public:
  static void declare(weft::Declaration& node);

  EdgeDomain() = default;
  /// For a node that uses up `hops` levels of a crop.
  EdgeDomain(weft::Shapes& shapes, int hops);

  LocalComplex complex_of(weft::ConstView domain, weft::ConstView batch, Index item) const {
    return cropped ? Crops(domain).around(batch.data<Id>()[item]) : LocalComplex::whole(Complex(domain));
  }

  bool cropped = false;
  /// Of the input.
  int level = 0;
  /// No item has more simplices of any rank.
  Index most_simplices = 0;
  Index output_rows = 0;
  /// The output's rows that are in use, over the whole batch.
  double used_rows = 0;
};

}  // namespace simplicial
