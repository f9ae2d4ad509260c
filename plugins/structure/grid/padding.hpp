// Padding mode: images get a border of zeros, after which every patch is the same set of steps from its centre.
#pragma once

#include <weft/support/patch_view.hpp>

#include "geometry.hpp"

namespace structure {

/// The layout of a PatchView's cells, which keeps the images' order of channels.
class Bordered {
 public:
  /// With `planar` an image is [channel, cell], and else [cell, channel].
  Bordered(const Grid& grid, Index channels, bool planar);

  /// Floats per image.
  Index size() const { return size_; }
  std::vector<std::int32_t> centres(const Grid& grid) const;
  /// In the order [channel, offset].
  const std::vector<std::int32_t>& taps() const { return taps_; }

  void fill(Index images, const float* x, float* cells) const;
  void add_gradient(Index images, const float* d_cells, float* d_x) const;

 private:
  Index size_ = 0, length_ = 0;
  Cell strides_{};
  /// Where each line of an image begins in the cells.
  std::vector<std::int32_t> lines_;
  std::vector<std::int32_t> taps_;
};

/// Writes patches out, and adds their gradients back.
class Unfolding {
 public:
  Unfolding() = default;
  explicit Unfolding(std::span<const std::int32_t> taps);

  /// For one image; `patches` is [centre, tap].
  void forward(const float* cells, std::span<const std::int32_t> centres, float* patches) const;
  /// The same for an output that no cache holds: it goes straight to memory, which saves reading its lines first.
  void stream(const float* cells, std::span<const std::int32_t> centres, float* patches, weft::Scratch scratch) const;
  void backward(const float* d_patches, std::span<const std::int32_t> centres, float* d_cells) const;

  double nanoseconds_per_centre() const { return 0.6 * static_cast<double>(runs_.size()); }

 private:
  Index taps_ = 0;
  std::vector<weft::TapRun> runs_;
};

}  // namespace structure
