// Random numbers that are a pure function of a key, so that threads, shards and resumed runs cannot change them.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace weft {

/// SplitMix64 (Steele, Lea and Flood, 2014). It has its own distributions: the standard's differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t key) : state_(key) {}

  /// An independent stream for each index: a step, a sample, a weight.
  Random stream(std::uint64_t index) const { return Random(mix(state_ ^ mix(index + increment))); }

  std::uint64_t bits() { return mix(state_ += increment); }
  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, count).
  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(uniform() * static_cast<double>(count)); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class Range>
  void shuffle(Range& items) {
    for (auto left = static_cast<std::int64_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace weft
