// Dropout's mask is a hash of each element's place, so the backward pass finds it again without storing it.
#pragma once

#include <weft/call.hpp>
#include <weft/declaration.hpp>
#include <weft/lanes.hpp>

namespace core {

class DropoutMask {
 public:
  static void declare(weft::Declaration& node) {
    node.number("rate", "The share of elements that become 0.").by_default(0.5).range(0, 1);
    node.varying();
  }

  explicit DropoutMask(const weft::Parameters& parameters) : rate_(parameters.number("rate")) {
    if (rate_ >= 1) throw weft::ParameterError("rate", "must be below 1, or nothing is left");
  }

  /// Masks `count` elements, the first of which has the number `first` in the whole batch.
  template <bool add>
  void apply(const weft::Call& call, weft::Index first, weft::Index count, const float* from, float* to) const {
    namespace simd = weft::simd;
    using Bits [[gnu::vector_size(sizeof(simd::Lanes))]] = std::uint32_t;
    const double rate = call.training() ? rate_ : 0;
    const auto threshold = static_cast<std::uint32_t>(rate * 0x1p32);
    const auto gain = static_cast<float>(1 / (1 - rate));
    const std::uint64_t key = call.step_random().bits();
    Bits places{};
    for (int lane = 0; lane < simd::width; ++lane) places[lane] = static_cast<std::uint32_t>(key + first + lane);
    simd::for_each(count, [=](weft::Index at, auto lanes) {
      // Two rounds of multiply and shift, with the constants of MurmurHash3's finaliser.
      Bits bits = (places + static_cast<std::uint32_t>(at)) * 0x9e3779b1U ^ static_cast<std::uint32_t>(key >> 32);
      bits = (bits ^ bits >> 16) * 0x85ebca6bU;
      bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
      const simd::Lanes kept = bits >= threshold ? gain * simd::load(from + at, lanes) : simd::Lanes{};
      add ? simd::add_to(to + at, kept, lanes) : simd::store(to + at, kept, lanes);
    });
  }

 private:
  double rate_;
};

}  // namespace core
