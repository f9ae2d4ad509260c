// A simplicial filter: act(sum over k of term[k] W[k]), where each term is an input shifted by boundary operators and
// Laplacians. SCoNe, SCNN and SCCNN differ only in their lists of terms.
#pragma once

#include <optional>

#include "convolution/operators.hpp"
#include "convolution/panels.hpp"

namespace simplicial {

enum class Activation { tanh, relu, sigmoid, identity };

/// The matrix of one term within a weight tensor or its gradient.
template <class Float>
struct TermMatrix {
  Float& operator()(Index row, Index column) const { return data[row * row_stride + column * column_stride]; }

  Float* data;
  Index row_stride, column_stride;
};

class Filter {
 public:
  /// One item's row-major signals, by rank.
  template <class Float>
  using ByRank = std::array<Float*, 3>;

  /// One item of a batch. Its inputs are on `level` of its complex, and its output `hops()` below.
  struct Item {
    LocalComplex complex;
    int level;
    ByRank<const float> inputs;
  };

  Filter() = default;
  Filter(Index in_channels, Index out_channels, Activation activation, bool normalize)
      : in_channels_(in_channels), out_channels_(out_channels), activation_(activation), normalize_(normalize) {}

  // These return the number of a new signal.
  int input(int rank);
  int shift(Operator op, int source);

  void add_term(int signal) { terms_.push_back(signal); }
  /// Adds the terms L source, L^2 source, up to the power `order`.
  void add_powers(Operator laplacian, int source, Index order);

  Index term_count() const { return std::ssize(terms_); }
  int hops() const;
  /// The rough time of `forward` for one row of output.
  double nanoseconds_per_row() const;

  /// The weights are used in two layouts of whole registers: one for `forward`, and its transpose.
  Index packed_size() const { return slices_of(out_channels_) * term_count() * in_channels_ * weft::simd::width; }
  Index transposed_size() const { return term_count() * slices_of(in_channels_) * out_channels_ * weft::simd::width; }
  void pack(Index term, TermMatrix<const float> weight, float* packed, float* transposed) const;
  void add_unpacked(Index term, const float* packed, TermMatrix<float> weight) const;

  /// Room for any item with at most `simplices` of each rank.
  Lanes* take_workspace(weft::Scratch scratch, Index simplices) const;

  /// Writes `output_rows` rows, with zeros beyond the item's own.
  void forward(const Item& item, const float* packed, float* output, Index output_rows, Lanes* workspace) const;

  /// Adds to the gradients that are not null.
  void backward(const Item& item, const float* transposed, const float* output, const float* d_output, float* d_packed,
                ByRank<float> d_inputs, Lanes* workspace) const;

 private:
  struct Signal {
    std::optional<Operator> op;  ///< Nothing for an input.
    int source, rank, hops;
  };
  struct Layout;

  Layout lay_out(const Item& item, Lanes* workspace) const;
  void compute_signals(const Item& item, const Layout& layout) const;
  void propagate_back(const Item& item, const Layout& layout, const float* transposed, ByRank<float> d_inputs) const;
  Index packed_offset(Index out_slice, Index term) const;
  Index transposed_offset(Index term, Index in_slice) const;

  Index in_channels_ = 0, out_channels_ = 0;
  Activation activation_ = Activation::identity;
  bool normalize_ = false;
  std::vector<Signal> signals_;
  std::vector<int> terms_;
};

}  // namespace simplicial
