#include "padding.hpp"

#include <weft/lanes.hpp>

namespace structure {

namespace simd = weft::simd;

namespace {

/// Each whole vector spills over its run, and the next run overwrites the spill.
void copy_spilling(std::span<const weft::TapRun> runs, const float* centre, float* patch) {
  for (const weft::TapRun run : runs) simd::store(patch + run.first, simd::load(centre + run.cell));
}

/// `to` is aligned. A fence must come before another thread reads it.
void store_past_cache(float* to, simd::Lanes x) {
#if defined(EIGEN_VECTORIZE_AVX512)
  _mm512_stream_ps(to, simd::packet(x));
#elif defined(EIGEN_VECTORIZE_AVX)
  _mm256_stream_ps(to, simd::packet(x));
#else
  simd::store(to, x);
#endif
}

}  // namespace

Bordered::Bordered(const Grid& grid, Index channels, bool planar) {
  const Cell size = grid.along_lines(grid.size);
  const Cell before = grid.along_lines(grid.patch.before), after = grid.along_lines(grid.patch.after);
  const Index planes = planar ? channels : 1;
  Index plane = planar ? 1 : channels;
  length_ = size[2] * plane;
  for (int axis = 2; axis >= 0; --axis) {
    strides_[axis] = plane;
    plane *= before[axis] + size[axis] + after[axis];
    if (plane > (INT32_MAX - weft::PatchView::spare_cells) / planes) {
      throw weft::InputError("with its border, one image would have more than ", INT32_MAX, " numbers");
    }
  }
  size_ = planes * plane + weft::PatchView::spare_cells;
  const auto place = [&](Index start, Cell cell) {
    for (int axis = 0; axis < 3; ++axis) start += (before[axis] + cell[axis]) * strides_[axis];
    return static_cast<std::int32_t>(start);
  };
  for (Index number = 0; number < planes; ++number) {
    for (Index i = 0; i < size[0]; ++i) {
      for (Index j = 0; j < size[1]; ++j) lines_.push_back(place(number * plane, {i, j, 0}));
    }
  }
  for (Index channel = 0; channel < channels; ++channel) {
    for (const Cell& offset : grid.offsets) {
      taps_.push_back(place(planar ? channel * plane : channel, grid.along_lines(offset)));
    }
  }
}

std::vector<std::int32_t> Bordered::centres(const Grid& grid) const {
  const Cell size = grid.along_lines(grid.size);
  std::vector<std::int32_t> places;
  places.reserve(grid.centres.size());
  Index line = 0;
  for (const Index centre : grid.centres) {
    while (centre >= (line + 1) * size[2]) ++line;
    places.push_back(static_cast<std::int32_t>(lines_[line] - lines_[0] + (centre - line * size[2]) * strides_[2]));
  }
  return places;
}

void Bordered::fill(Index images, const float* x, float* cells) const {
  const Index length = length_;
  for (Index image = 0; image < images; ++image, cells += size_) {
    std::fill_n(cells, size_, 0.0F);
    for (const Index line : lines_) {
      simd::for_each(length,
                     [=](Index at, auto count) { simd::store(cells + line + at, simd::load(x + at, count), count); });
      x += length;
    }
  }
}

void Bordered::add_gradient(Index images, const float* d_cells, float* d_x) const {
  const Index length = length_;
  for (Index image = 0; image < images; ++image, d_cells += size_) {
    for (const Index line : lines_) {
      simd::for_each(length,
                     [=](Index at, auto count) { simd::add_to(d_x + at, simd::load(d_cells + line + at), count); });
      d_x += length;
    }
  }
}

Unfolding::Unfolding(std::span<const std::int32_t> taps)
    : taps_(std::ssize(taps)), runs_(weft::tap_runs(taps, simd::width)) {}

void Unfolding::forward(const float* cells, std::span<const std::int32_t> centres, float* patches) const {
  const std::span<const weft::TapRun> runs = runs_;
  const Index taps = taps_;
  const float* const end = patches + std::ssize(centres) * taps;
  for (const Index centre : centres) {
    const float* from = cells + centre;
    if (end - patches >= taps + simd::width) {
      copy_spilling(runs, from, patches);
    } else {
      for (const weft::TapRun run : runs) std::copy_n(from + run.cell, run.count, patches + run.first);
    }
    patches += taps;
  }
}

void Unfolding::stream(const float* cells, std::span<const std::int32_t> centres, float* patches,
                       weft::Scratch scratch) const {
  constexpr Index line = 16;
  const Index together = 1 + 256 / (taps_ + 1);
  // The buffer holds the floats from `patches` on that are not written yet.
  float* const buffer = scratch.take(together * taps_ + line + simd::width);
  Index held = 0;
  for (Index first = 0; first < std::ssize(centres); first += together) {
    for (const Index centre : centres.subspan(first, std::min(together, std::ssize(centres) - first))) {
      copy_spilling(runs_, cells + centre, buffer + held);
      held += taps_;
    }
    Index done = std::min<Index>(held, -std::bit_cast<std::uintptr_t>(patches) / sizeof(float) % line);
    std::copy_n(buffer, done, patches);
    for (; done + line <= held; done += line) {
      for (Index at = done; at < done + line; at += simd::width)
        store_past_cache(patches + at, simd::load(buffer + at));
    }
    held -= done;
    std::memmove(buffer, buffer + done, held * sizeof(float));
    patches += done;
  }
  std::copy_n(buffer, held, patches);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void Unfolding::backward(const float* d_patches, std::span<const std::int32_t> centres, float* d_cells) const {
  for (const Index centre : centres) {
    for (const weft::TapRun run : runs_) {
      simd::add_to(d_cells + centre + run.cell, simd::load(d_patches + run.first, run.count), run.count);
    }
    d_patches += taps_;
  }
}

}  // namespace structure
