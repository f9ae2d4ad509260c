// Rows of any length as a few vector registers at a time, and loops that use threads only where that pays.
#pragma once

#include <weft/call.hpp>
#include <weft/lanes.hpp>

namespace weft::simd {

/// `vectors` registers that cover consecutive floats; the last one holds only `tail` of them.
template <int vectors>
struct Block {
  static constexpr int size = vectors;

  [[gnu::always_inline]] static Block filled(float value) {
    Block block;
    for (Lanes& part : block.parts) part = broadcast(value);
    return block;
  }
  [[gnu::always_inline]] static Block at(const float* from, Index tail = width) {
    Block block;
    for (int v = 0; v < vectors; ++v) block.parts[v] = load(from + v * width, v + 1 < vectors ? width : tail);
    return block;
  }
  [[gnu::always_inline]] void store_to(float* to, Index tail = width) const {
    for (int v = 0; v < vectors; ++v) store(to + v * width, parts[v], v + 1 < vectors ? width : tail);
  }
  [[gnu::always_inline]] void add(const Block& other, float factor = 1) {
    for (int v = 0; v < vectors; ++v) parts[v] += factor * other.parts[v];
  }
  [[gnu::always_inline]] void scale(float factor) {
    for (Lanes& part : parts) part *= factor;
  }
  [[gnu::always_inline]] void add_into(float* to, Index tail = width) const {
    Block sum = at(to, tail);
    sum.add(*this);
    sum.store_to(to, tail);
  }

  Lanes parts[vectors];
};

/// Cuts [0, size) into nearly equal blocks of at most `most` vectors, and calls `body.operator()<Block>(offset, tail)`.
template <int most = 4, class Body>
[[gnu::always_inline]] inline void for_each_block(Index size, const Body& body) {
  static_assert(most == 2 || most == 4);
  for (Index offset = 0; offset < size;) {
    const Index left = (size - offset + width - 1) / width;
    const Index vectors = left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
    const Index tail = std::min(width, size - offset - (vectors - 1) * width);
    if (vectors == 1) body.template operator()<Block<1>>(offset, tail);
    if (vectors == 2) body.template operator()<Block<2>>(offset, tail);
    if constexpr (most == 4) {
      if (vectors == 3) body.template operator()<Block<3>>(offset, tail);
      if (vectors == 4) body.template operator()<Block<4>>(offset, tail);
    }
    offset += vectors * width;
  }
}

}  // namespace weft::simd

namespace weft {

/// Runs `body(begin, end, scratch)` over [0, count), where one index takes about `nanoseconds`. It forks only for long
/// work in a call that the engine could not shard.
template <class Body>
void spread(const Call& call, Index count, double nanoseconds, const Body& body, Index least_grain = 1) {
  constexpr double chunk_nanoseconds = 30000;
  const Index grain = std::max(least_grain, static_cast<Index>(chunk_nanoseconds / std::max(nanoseconds, 0.01)));
  if (call.total_items() > 1 || count < 2 * grain) {
    body(Index{0}, count, call.scratch());
  } else {
    call.parallel_for(count, grain, body);
  }
}

}  // namespace weft
