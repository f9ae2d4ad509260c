// Rows of any length as a few vector registers at a time, and loops that use threads only where that pays.
#pragma once

#include <weft/call.hpp>
#include <weft/lanes.hpp>

namespace weft::simd {

/// `vectors` registers that cover consecutive floats. Unless it is `whole`, the last one holds only `tail` of them.
template <int vectors, bool whole = false>
struct Block {
  static constexpr int size = vectors;

  /// Calls `body(v)` for each register. With a loop, the compiler would keep the block in memory.
  template <class Body>
  [[gnu::always_inline]] static void each(const Body& body) {
    each(body, std::make_integer_sequence<int, vectors>());
  }

  [[gnu::always_inline]] static Block filled(float value) {
    Block block;
    each([&](int v) { block.parts[v] = broadcast(value); });
    return block;
  }
  [[gnu::always_inline]] static Block at(const float* from, Index tail = width) {
    Block block;
    each([&](int v) { block.parts[v] = load(from + v * width, count(v, tail)); });
    return block;
  }
  [[gnu::always_inline]] void store_to(float* to, Index tail = width) const {
    each([&](int v) { store(to + v * width, parts[v], count(v, tail)); });
  }
  [[gnu::always_inline]] void add(const Block& other, float factor = 1) {
    each([&](int v) { parts[v] += factor * other.parts[v]; });
  }
  [[gnu::always_inline]] void scale(float factor) {
    each([&](int v) { parts[v] *= factor; });
  }
  [[gnu::always_inline]] void add_into(float* to, Index tail = width) const {
    Block sum = at(to, tail);
    sum.add(*this);
    sum.store_to(to, tail);
  }

  Lanes parts[vectors];

 private:
  template <class Body, int... v>
  [[gnu::always_inline, gnu::flatten]] static void each(const Body& body, std::integer_sequence<int, v...>) {
    (body(v), ...);
  }
  static constexpr Index count(int v, Index tail) { return whole || v + 1 < vectors ? width : tail; }
};

/// Calls `body.operator()<count>()` for a count from 1 to `most` that is known only now.
template <int most, class Body>
[[gnu::always_inline]] inline void with_count(Index count, const Body& body) {
  if constexpr (most > 0) count == most ? body.template operator()<most>() : with_count<most - 1>(count, body);
}

/// Cuts [0, size) into nearly equal blocks of at most `most` vectors, and calls `body.operator()<Block>(offset, tail)`.
template <int most = 4, class Body>
[[gnu::always_inline]] inline void for_each_block(Index size, const Body& body) {
  for (Index offset = 0; offset < size;) {
    const Index left = (size - offset + width - 1) / width;
    const Index vectors = left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
    const Index tail = std::min(width, size - offset - (vectors - 1) * width);
    if (vectors == most && tail == width) {
      body.template operator()<Block<most, true>>(offset, tail);
    } else {
      with_count<most>(vectors, [&]<int count>() { body.template operator()<Block<count>>(offset, tail); });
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
