#include "chain_hop.hpp"

#include <weft/lanes.hpp>

namespace structure {

namespace simd = weft::simd;

ChainHop::ChainHop(Index length, bool both_ways, double self, Normalization normalization)
    : Hop(length, self, normalization,
          [=](Index position) {
            const int earlier = position > 0 ? 1 : 0, later = position + 1 < length ? 1 : 0;
            return both_ways ? std::pair(earlier + later, earlier + later) : std::pair(later, earlier);
          }),
      both_ways_(both_ways) {}

void ChainHop::step(bool adjoint, HopStep step, Operands operands, Index begin, Index end) const {
  const std::vector<float>&source = factors(!adjoint), &target = factors(adjoint);
  for (Index position = begin; position < end;) {
    // Only the two positions at either end have weights of their own; all others make one flat loop.
    const Index last = position >= 2 ? std::max(position + 1, std::min(end, size() - 2)) : position + 1;
    const bool has_earlier = position > 0 && (both_ways_ || !adjoint);
    const bool has_later = position + 1 < size() && (both_ways_ || adjoint);
    const float scale = step.hop * target[position], own = scale * self() * source[position];
    const float earlier = has_earlier ? scale * source[position - 1] : 0;
    const float later = has_later ? scale * source[position + 1] : 0;
    const Index width = operands.width;
    const float *from = operands.from + position * width, *origin = operands.origin + position * width;
    float* to = operands.to + position * width;
    simd::for_each((last - position) * width, [=](Index at, auto count) {
      simd::Lanes sum = own * simd::load(from + at, count) + step.restart * simd::load(origin + at, count);
      if (has_earlier) sum += earlier * simd::load(from + at - width, count);
      if (has_later) sum += later * simd::load(from + at + width, count);
      simd::store(to + at, sum, count);
    });
    position = last;
  }
}

std::vector<std::int32_t> ChainHop::targets(Index position) const {
  std::vector<std::int32_t> ends;
  if (both_ways_ && position > 0) ends.push_back(static_cast<std::int32_t>(position - 1));
  if (position + 1 < size()) ends.push_back(static_cast<std::int32_t>(position + 1));
  return ends;
}

}  // namespace structure
