#include "convolution/filter.hpp"

#include <weft/activations.hpp>

namespace simplicial {
namespace {

namespace simd = weft::simd;
using simd::width;

template <class Body>
void with_activation(Activation activation, const Body& body) {
  switch (activation) {
    case Activation::tanh:
      return body(weft::activation::Tanh());
    case Activation::relu:
      return body(weft::activation::Relu());
    case Activation::sigmoid:
      return body(weft::activation::Sigmoid());
    case Activation::identity:
      return body(weft::activation::Identity());
  }
}

/// The weights' gradient passes over its rows several times, so it takes this many at once.
constexpr Index rows_in_cache = 32 * tile_rows;

/// Odd, so that equal rows of different panels do not compete for one set of the cache.
Index panel_stride(Index simplices) { return whole_tiles(simplices) + 1; }

}  // namespace

/// Where one item's panels lie in the workspace.
struct Filter::Layout {
  Panels signals;
  /// The sums before the activation, or their gradient.
  Panels sums;
  Lanes* spare;
  /// Of the output.
  Index rows;
};

int Filter::input(int rank) {
  signals_.push_back({std::nullopt, -1, rank, 0});
  return static_cast<int>(signals_.size()) - 1;
}

int Filter::shift(Operator op, int source) {
  signals_.push_back({op, source, target_rank(op), signals_[source].hops + 1});
  return static_cast<int>(signals_.size()) - 1;
}

void Filter::add_powers(Operator laplacian, int source, Index order) {
  for (Index power = 0; power < order; ++power) add_term(source = shift(laplacian, source));
}

int Filter::hops() const { return std::ranges::max(signals_, {}, &Signal::hops).hops; }

double Filter::nanoseconds_per_row() const {
  const Index products = term_count() * in_channels_ * slices_of(out_channels_);
  return 0.15 * static_cast<double>(products + 12 * std::ssize(signals_) * slices_of(in_channels_)) + 2;
}

Index Filter::packed_offset(Index out_slice, Index term) const {
  return (out_slice * term_count() + term) * in_channels_ * width;
}

Index Filter::transposed_offset(Index term, Index in_slice) const {
  return (term * slices_of(in_channels_) + in_slice) * out_channels_ * width;
}

void Filter::pack(Index term, TermMatrix<const float> weight, float* packed, float* transposed) const {
  const auto copy_slice = [](TermMatrix<const float> from, Index rows, Index columns, Index slice, float* to) {
    const Index count = slice_width(columns, slice);
    std::fill_n(to, rows * width, 0.0F);
    for (Index row = 0; row < rows; ++row) {
      for (Index lane = 0; lane < count; ++lane) to[row * width + lane] = from(row, slice * width + lane);
    }
  };
  for (Index slice = 0; slice < slices_of(out_channels_); ++slice) {
    copy_slice(weight, in_channels_, out_channels_, slice, packed + packed_offset(slice, term));
  }
  std::swap(weight.row_stride, weight.column_stride);
  for (Index slice = 0; slice < slices_of(in_channels_); ++slice) {
    copy_slice(weight, out_channels_, in_channels_, slice, transposed + transposed_offset(term, slice));
  }
}

void Filter::add_unpacked(Index term, const float* packed, TermMatrix<float> weight) const {
  for (Index slice = 0; slice < slices_of(out_channels_); ++slice) {
    const float* from = packed + packed_offset(slice, term);
    const Index count = slice_width(out_channels_, slice);
    for (Index row = 0; row < in_channels_; ++row) {
      for (Index lane = 0; lane < count; ++lane) weight(row, slice * width + lane) += from[row * width + lane];
    }
  }
}

Lanes* Filter::take_workspace(weft::Scratch scratch, Index simplices) const {
  const Index panels = std::ssize(signals_) * slices_of(in_channels_) + slices_of(out_channels_) + 1;
  return scratch.take<Lanes>(panels * panel_stride(simplices));
}

Filter::Layout Filter::lay_out(const Item& item, Lanes* workspace) const {
  const Index stride = panel_stride(std::ranges::max(item.complex.at(item.level)));
  const Panels signals{workspace, stride, in_channels_};
  const Panels sums{signals(std::ssize(signals_), 0), stride, out_channels_};
  return {signals, sums, sums(1, 0), item.complex.at(item.level - hops())[signals_[terms_[0]].rank]};
}

void Filter::compute_signals(const Item& item, const Layout& layout) const {
  for (Index slice = 0; slice < slices_of(in_channels_); ++slice) {
    for (Index index = 0; index < std::ssize(signals_); ++index) {
      const Signal& signal = signals_[index];
      const int level = item.level - signal.hops;
      Lanes* panel = layout.signals(index, slice);
      if (!signal.op) {
        const Index rows = item.complex.at(level)[signal.rank];
        load_panel(item.inputs[signal.rank], rows, in_channels_, slice, panel);
        std::fill(panel + rows, panel + whole_tiles(rows), Lanes{});
        continue;
      }
      // The triangles at the rim of a level have sides on the next one.
      const int touched = signal.op == Operator::up ? level + 1 : level;
      std::fill_n(panel, whole_tiles(item.complex.at(touched)[signal.rank]), Lanes{});
      add_product(*signal.op, item.complex, level + 1, level, layout.signals(signal.source, slice), panel,
                  layout.spare);
      if (normalize_ && is_laplacian(*signal.op)) normalize_rows(*signal.op, item.complex, level, panel, layout.spare);
    }
  }
}

void Filter::forward(const Item& item, const float* packed, float* output, Index output_rows, Lanes* workspace) const {
  const Layout layout = lay_out(item, workspace);
  compute_signals(item, layout);
  const Index rows = layout.rows;
  const Index channels = out_channels_;
  Lanes* sums = layout.spare;
  for (Index slice = 0; slice < slices_of(channels); ++slice) {
    multiply(layout.signals, terms_, packed + packed_offset(slice, 0), rows, sums);
    const Index count = slice_width(channels, slice);
    with_activation(activation_, [=](auto function) {
      for (Index row = 0; row < rows; ++row) {
        simd::store(output + row * channels + slice * width, function.value(sums[row]), count);
      }
    });
  }
  std::fill(output + rows * channels, output + output_rows * channels, 0.0F);
}

void Filter::backward(const Item& item, const float* transposed, const float* output, const float* d_output,
                      float* d_packed, ByRank<float> d_inputs, Lanes* workspace) const {
  const Layout layout = lay_out(item, workspace);
  const Index rows = layout.rows;
  const Index channels = out_channels_;
  // Computing the terms again costs about what keeping them would, and a quarter of the memory.
  if (d_packed != nullptr) compute_signals(item, layout);
  for (Index slice = 0; slice < slices_of(channels); ++slice) {
    Lanes* slope = layout.sums(0, slice);
    const Index count = slice_width(channels, slice);
    with_activation(activation_, [=](auto function) {
      for (Index row = 0; row < rows; ++row) {
        const Index offset = row * channels + slice * width;
        slope[row] = simd::load(d_output + offset, count) * function.slope(Lanes{}, simd::load(output + offset, count));
      }
    });
    std::fill(slope + rows, slope + whole_tiles(rows), Lanes{});
    for (Index first = 0; d_packed != nullptr && first < rows; first += rows_in_cache) {
      const Panels block{layout.signals.data + first, layout.signals.stride, in_channels_};
      add_outer_products(block, terms_, slope + first, std::min(rows_in_cache, rows - first),
                         d_packed + packed_offset(slice, 0));
    }
  }
  if (d_inputs != ByRank<float>{}) propagate_back(item, layout, transposed, d_inputs);
}

/// Each signal's panel now takes its gradient.
void Filter::propagate_back(const Item& item, const Layout& layout, const float* transposed,
                            ByRank<float> d_inputs) const {
  for (Index slice = 0; slice < slices_of(in_channels_); ++slice) {
    for (int index = 0; index < std::ssize(signals_); ++index) {
      const Signal& signal = signals_[index];
      Lanes* panel = layout.signals(index, slice);
      const Index term = std::ranges::find(terms_, index) - terms_.begin();
      const Index filled = term < term_count() ? layout.rows : 0;
      if (filled > 0) multiply(layout.sums, std::array{0}, transposed + transposed_offset(term, slice), filled, panel);
      const int read = item.level - signal.hops + (signal.op == Operator::up ? 1 : 0);
      std::fill(panel + filled, panel + item.complex.at(read)[signal.rank], Lanes{});
    }
    for (Index index = std::ssize(signals_) - 1; index >= 0; --index) {
      const Signal& signal = signals_[index];
      const int level = item.level - signal.hops;
      Lanes* panel = layout.signals(index, slice);
      if (!signal.op) {
        if (d_inputs[signal.rank] == nullptr) continue;
        add_panel(panel, item.complex.at(level)[signal.rank], in_channels_, slice, d_inputs[signal.rank]);
        continue;
      }
      if (normalize_ && is_laplacian(*signal.op)) normalize_rows(*signal.op, item.complex, level, panel, layout.spare);
      add_product(simplicial::transposed(*signal.op), item.complex, level, level + 1, panel,
                  layout.signals(signal.source, slice), layout.spare);
    }
  }
}

}  // namespace simplicial
