// Element-wise updates of all trained weights.
#pragma once

#include <weft/lanes.hpp>
#include <weft/shapes.hpp>

namespace optimizer {

/// The length of a state tensor with an element for each weight. Each weight's part is padded to whole vectors of any
/// machine, so that updates need no masks there and checkpoints fit every build.
inline weft::Index padded(weft::Index size) { return (size + 15) / 16 * 16; }

inline weft::Index moment_length(const weft::Call& call) {
  weft::Index length = 0;
  for (weft::Index index = 0; index < call.weight_count(); ++index)
    length += padded(call.get<weft::Weight>(index).size());
  return length;
}

/// Sets each vector of weights to `rule(weights, gradients, offset)`, where `offset` is its place in a state tensor
/// of `length`.
template <class Rule>
void update_weights(const weft::Call& call, weft::Index length, const Rule& rule) {
  constexpr weft::Index grain = 16384;
  // Chunks are ranges of the state tensor, so that many small weights spread over threads as one large one does.
  const auto update = [&](weft::Index begin, weft::Index end) {
    for (weft::Index index = 0, first = 0; first < end; ++index) {
      const auto all = call.get<weft::NewWeight>(index).span();
      const weft::Index from = std::max<weft::Index>(begin - first, 0);
      const weft::Index size = std::min(end - first, std::ssize(all)) - from;
      if (size > 0) {
        const auto step = [rule, weights = all.data() + from,
                           gradients = call.get<weft::WeightGrad>(index).data() + from,
                           at = first + from](weft::Index offset, auto count) {
          const auto gradient = weft::simd::load(gradients + offset, count);
          weft::simd::store(weights + offset, rule(weft::simd::load(weights + offset, count), gradient, at + offset),
                            count);
        };
        weft::simd::for_each(size, step);
      }
      first += padded(std::ssize(all));
    }
  };
  length <= 2 * grain ? update(0, length) : call.parallel_for(length, grain, update);
}

}  // namespace optimizer
