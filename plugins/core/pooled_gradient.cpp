#include "pooled_gradient.hpp"

#include <weft/support/blocks.hpp>
#include <weft/support/transpose.hpp>

#include <numeric>

namespace core {
namespace {

using weft::Index;
namespace simd = weft::simd;

/// Enough independent sums to hide the latency of a multiply-add.
constexpr int group_vectors = 8;
constexpr Index group_floats = group_vectors * simd::width;

std::uint32_t nonzero_lanes(simd::Lanes values) { return simd::bits_of(values != 0.0F); }

Index count_nonzero(const float* values, Index size) {
  Index count = 0;
  simd::for_each(size,
                 [&](Index at, auto lanes) { count += std::popcount(nonzero_lanes(simd::load(values + at, lanes))); });
  return count;
}

/// A gradient's entries that are not 0, line by line. `place` is where the other factor's line begins.
struct Entries {
  struct Entry {
    std::int32_t place;
    float value;
  };

  std::span<const Entry> line(Index number) const { return {all + starts[number], all + starts[number + 1]}; }

  std::int32_t* starts;
  Entry* all;
};

/// Places are the outputs' rows in a panel.
Entries by_patch(weft::Scratch scratch, const float* d_y, Index patches, Index outputs, Index count) {
  const Entries entries{scratch.take<std::int32_t>(patches + 1), scratch.take<Entries::Entry>(count)};
  std::int32_t next = entries.starts[0] = 0;
  for (Index patch = 0; patch < patches; ++patch, d_y += outputs) {
    for (Index first = 0; first < outputs; first += 64) {
      std::uint64_t bits = 0;
      simd::for_each(std::min<Index>(64, outputs - first), [&](Index at, auto lanes) {
        bits |= std::uint64_t{nonzero_lanes(simd::load(d_y + first + at, lanes))} << at;
      });
      for (; bits != 0; bits &= bits - 1) {
        const Index output = first + std::countr_zero(bits);
        entries.all[next++] = {static_cast<std::int32_t>(output * group_floats), d_y[output]};
      }
    }
    entries.starts[patch + 1] = next;
  }
  return entries;
}

/// Places are the patches' centres in the cells.
Entries by_output(weft::Scratch scratch, const Entries& rows, std::span<const std::int32_t> centres, Index outputs) {
  const std::span<const Entries::Entry> listed(rows.all, rows.starts[centres.size()]);
  const Entries entries{scratch.take<std::int32_t>(outputs + 2), scratch.take<Entries::Entry>(std::ssize(listed))};
  std::fill_n(entries.starts, outputs + 2, 0);
  for (const Entries::Entry entry : listed) ++entries.starts[entry.place / group_floats + 2];
  std::partial_sum(entries.starts, entries.starts + outputs + 2, entries.starts);
  for (Index patch = 0; patch < std::ssize(centres); ++patch) {
    for (const Entries::Entry entry : rows.line(patch)) {
      entries.all[entries.starts[entry.place / group_floats + 1]++] = {centres[patch], entry.value};
    }
  }
  return entries;
}

/// Some vectors of taps, and a panel with a row of `group_floats` for each output.
struct Group {
  const TapVectors& taps;
  const weft::TapRun* vectors;
  float* panel;
};

template <int count>
void add_to_cells(const Group& group, const float* matrix, const Entries& entries,
                  std::span<const std::int32_t> centres, float* d_cells) {
  std::array<weft::TapRun, count> vectors;
  std::copy_n(group.vectors, count, vectors.begin());
  for (int v = 0; v < count; ++v) {
    const auto row_at = [=, rows = &group.taps.weight_rows[vectors[v].first]](Index tap) { return matrix + rows[tap]; };
    simd::transpose_rows(row_at, vectors[v].count, group.taps.outputs, group.panel + v * simd::width, group_floats);
  }
  const float* const panel = group.panel;
  for (Index patch = 0; patch < std::ssize(centres); ++patch) {
    const std::span<const Entries::Entry> line = entries.line(patch);
    if (line.empty()) continue;
    auto sum = simd::Block<count>::filled(0);
    for (const Entries::Entry entry : line) sum.add(simd::Block<count>::at(panel + entry.place), entry.value);
    float* const centre = d_cells + centres[patch];
#pragma GCC unroll 8
    for (int v = 0; v < count; ++v) simd::add_to(centre + vectors[v].cell, sum.parts[v], vectors[v].count);
  }
}

template <int count>
void add_to_matrix(const Group& group, const float* cells, const Entries& entries, float* spare, float* d_matrix) {
  const Index outputs = group.taps.outputs;
  std::array<const float*, count> sources;
  for (int v = 0; v < count; ++v) sources[v] = cells + group.vectors[v].cell;
  for (Index output = 0; output < outputs; ++output) {
    auto sum = simd::Block<count>::filled(0);
    for (const Entries::Entry entry : entries.line(output)) {
#pragma GCC unroll 8
      for (int v = 0; v < count; ++v) sum.parts[v] += entry.value * simd::load(sources[v] + entry.place);
    }
    sum.store_to(group.panel + output * group_floats);
  }
  for (int v = 0; v < count; ++v) {
    simd::transpose(group.panel + v * simd::width, group_floats, outputs, simd::width, spare, outputs);
    for (Index tap = 0; tap < group.vectors[v].count; ++tap) {
      float* row = d_matrix + group.taps.weight_rows[group.vectors[v].first + tap];
      simd::for_each(outputs, [=](Index at, auto lanes) {
        simd::add_to(row + at, simd::load(spare + tap * outputs + at, lanes), lanes);
      });
    }
  }
}

}  // namespace

bool add_pooled_gradient(const weft::Call& call, const TapVectors& taps, const weft::PatchView& view,
                         const float* matrix, const float* d_y, float* d_matrix, float* d_cells) {
  const Index images = view.cells.extent(0), patches = images * std::ssize(view.centres), outputs = taps.outputs;
  const Index vectors = std::ssize(taps.vectors), groups = (vectors + group_vectors - 1) / group_vectors;
  // Both are rough counts of cycles. A very large image is left to the dense products, which use threads.
  const Index dense = patches * std::ssize(taps.weight_rows) * ((outputs + simd::width - 1) / simd::width) / 2;
  const Index fixed = patches * (2 * vectors + 15 * groups + 15) + 4 * vectors * outputs;
  if (2 * fixed > dense || view.cells.size() > INT32_MAX || patches * outputs > (1 << 22)) return false;
  const Index count = count_nonzero(d_y, patches * outputs);
  if (fixed + count * (vectors + 4) > dense) return false;

  const weft::Scratch scratch = call.scratch();
  const std::span centres(scratch.take<std::int32_t>(patches), patches);
  for (Index image = 0, patch = 0; image < images; ++image) {
    for (const Index centre : view.centres)
      centres[patch++] = static_cast<std::int32_t>(image * view.cells.extent(1) + centre);
  }
  const Entries rows = by_patch(scratch, d_y, patches, outputs, count);
  const Entries columns = d_matrix != nullptr ? by_output(scratch, rows, centres, outputs) : Entries{};
  float *panel = scratch.take(outputs * group_floats), *spare = scratch.take(outputs * simd::width);
  std::fill_n(panel, outputs * group_floats, 0.0F);
  for (Index number = 0; number < groups; ++number) {
    const Index first = vectors * number / groups;
    const Group group{taps, &taps.vectors[first], panel};
    simd::with_count<group_vectors>(vectors * (number + 1) / groups - first, [&]<int size>() {
      if (d_cells != nullptr) add_to_cells<size>(group, matrix, rows, centres, d_cells);
      if (d_matrix != nullptr) add_to_matrix<size>(group, view.cells.data(), columns, spare, d_matrix);
    });
  }
  return true;
}

}  // namespace core
