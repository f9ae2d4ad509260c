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

/// Sets each vector of weights to `rule(weights, gradients, offset)`, where `offset` is its place in a state tensor.
template <class Rule>
void update_weights(const weft::Call& call, const Rule& rule) {
  constexpr weft::Index grain = 16384;
  weft::Index first = 0;
  for (weft::Index index = 0; index < call.weight_count(); ++index) {
    const auto weights = call.get<weft::NewWeight>(index).span();
    const float* gradients = call.get<weft::WeightGrad>(index).data();
    const auto update = [&](weft::Index begin, weft::Index end) {
      weft::simd::for_each(end - begin, [&, rule](weft::Index offset, auto count) {
        float* weight = weights.data() + begin + offset;
        const auto gradient = weft::simd::load(gradients + begin + offset, count);
        weft::simd::store(weight, rule(weft::simd::load(weight, count), gradient, first + begin + offset), count);
      });
    };
    std::ssize(weights) <= grain ? update(0, std::ssize(weights))
                                 : call.parallel_for(std::ssize(weights), grain, update);
    first += padded(std::ssize(weights));
  }
}

}  // namespace optimizer
