#include "pooling.hpp"

#include <weft/support/blocks.hpp>
#include <weft/support/transpose.hpp>

namespace structure {
namespace {

float* cleared_workspace(const Reduction& reduction, weft::Scratch scratch) {
  float* workspace = scratch.take(reduction.workspace_size());
  reduction.clear(workspace);
  return workspace;
}

/// `workspace` serves unless the image is large enough to be shared among threads.
void reduce(const weft::Call& call, const Reduction& reduction, const float* from, float* to, float* workspace) {
  const auto some_lines = [&](Index begin, Index end, weft::Scratch scratch) {
    reduction.run(from, to, begin, end,
                  end - begin == reduction.lines() ? workspace : cleared_workspace(reduction, scratch));
  };
  weft::spread(call, reduction.lines(), reduction.nanoseconds_per_line(), some_lines, 32);
}

}  // namespace

Pooling::Pooling(const Grid& grid, Index channels, bool planar, bool maximum)
    : grid_(&grid),
      channels_(channels),
      inputs_(grid.cells() * channels),
      outputs_(std::ssize(grid.centres) * channels),
      planar_(planar && channels > 1),
      maximum_(maximum),
      reduction_(grid, channels, maximum ? Reduction::maximum : Reduction::sum),
      adjoint_(grid, channels, Reduction::transposed_sum) {}

double Pooling::nanoseconds_per_image() const {
  return reduction_.nanoseconds_per_line() * static_cast<double>(reduction_.lines());
}

const float* Pooling::interleaved(const weft::Call& call, const float* image, float* buffer) const {
  if (!planar_) return image;
  const Index cells = grid_->cells();
  weft::spread(call, cells, 0.1 * static_cast<double>(channels_), [&](Index begin, Index end, weft::Scratch) {
    weft::simd::transpose(image + begin, cells, channels_, end - begin, buffer + begin * channels_, channels_);
  });
  return buffer;
}

void Pooling::forward(const weft::Call& call, Index images, const float* x, float* y) const {
  float* workspace = cleared_workspace(reduction_, call.scratch());
  float* buffer = planar_ ? call.scratch().take(inputs_) : nullptr;
  for (Index image = 0; image < images; ++image) {
    reduce(call, reduction_, interleaved(call, x + image * inputs_, buffer), y + image * outputs_, workspace);
  }
}

void Pooling::backward(const weft::Call& call, Index images, const float* x, const float* y, const float* d_y,
                       float* d_x) const {
  float* workspace = maximum_ ? nullptr : cleared_workspace(adjoint_, call.scratch());
  float *cells = call.scratch().take(inputs_), *d_cells = call.scratch().take(inputs_);
  if (!maximum_ && outputs_ < inputs_) std::fill_n(cells, inputs_, 0.0F);
  for (Index image = 0; image < images; ++image, d_y += outputs_, d_x += inputs_) {
    if (maximum_) {
      if (planar_) std::fill_n(d_cells, inputs_, 0.0F);
      add_maximum_gradient(*grid_, channels_, interleaved(call, x + image * inputs_, cells), y + image * outputs_, d_y,
                           planar_ ? d_cells : d_x);
    } else {
      for (Index centre = 0; outputs_ < inputs_ && centre < std::ssize(grid_->centres); ++centre) {
        std::copy_n(d_y + centre * channels_, channels_, cells + grid_->centres[centre] * channels_);
      }
      reduce(call, adjoint_, outputs_ < inputs_ ? cells : d_y, d_cells, workspace);
      if (!planar_) std::transform(d_cells, d_cells + inputs_, d_x, d_x, std::plus());
    }
    if (planar_) weft::simd::transpose<true>(d_cells, channels_, grid_->cells(), channels_, d_x, grid_->cells());
  }
}

}  // namespace structure
