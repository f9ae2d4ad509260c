#include "engine/verify/machine.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>

#include "engine/plugin/buffer.hpp"

// The engine is built for any processor, but the limits are those of the one at hand.
#ifdef __x86_64__
#define WIDEST_VECTORS [[gnu::target_clones("avx512f", "fma", "default")]]
#else
#define WIDEST_VECTORS
#endif

namespace weft::engine {
namespace {

constexpr int rounds = 4096;
/// Twelve registers of independent sums hide the latency: so many floats with 256 bits, and twice as many with 512.
constexpr int chains = 96;

template <int count>
[[gnu::always_inline]] inline float multiply_and_add(float factor) {
  std::array<float, count> sums;
  std::iota(sums.begin(), sums.end(), factor);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 16
    for (int chain = 0; chain < count; ++chain) sums[chain] = sums[chain] * factor + 1;
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

WIDEST_VECTORS float few_chains(float factor) { return multiply_and_add<chains>(factor); }
WIDEST_VECTORS float many_chains(float factor) { return multiply_and_add<2 * chains>(factor); }

WIDEST_VECTORS void stream(const float* __restrict from, float* __restrict to, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) to[index] = from[index] + 1;
}

}  // namespace

double best_seconds(const std::function<void()>& work, double budget) {
  using Clock = std::chrono::steady_clock;
  constexpr double windows = 8;
  double best = std::numeric_limits<double>::infinity();
  std::int64_t calls = 1;
  for (double spent = 0; spent < budget;) {
    const Clock::time_point start = Clock::now();
    for (std::int64_t call = 0; call < calls; ++call) work();
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    best = std::min(best, seconds / static_cast<double>(calls));
    spent += seconds;
    if (seconds < budget / windows / 2) calls *= 2;
  }
  return best;
}

Machine::Machine() {
  constexpr double budget = 0.03;
  volatile float factor = 0.5F;
  [[maybe_unused]] volatile float result = 0;
  peak_flops_ = std::max(2.0 * rounds * chains / best_seconds([&] { result = few_chains(factor); }, budget),
                         4.0 * rounds * chains / best_seconds([&] { result = many_chains(factor); }, budget));
  for (std::size_t bytes = 16 << 10; bytes <= 256 << 20; bytes *= 4) {
    const Buffer memory(bytes);
    auto* floats = reinterpret_cast<float*>(memory.data());
    const std::size_t half = bytes / sizeof(float) / 2;
    std::fill_n(floats, 2 * half, 1.0F);
    const double seconds = best_seconds([&] { stream(floats, floats + half, half); }, budget);
    bandwidths_[static_cast<double>(bytes)] = static_cast<double>(bytes) / seconds;
  }
}

double Machine::least_seconds(double bytes, double flops) const {
  // The next smaller size is at least as fast, so its figure is a bound.
  auto measured = bandwidths_.upper_bound(bytes);
  if (measured != bandwidths_.begin()) --measured;
  return std::max(bytes / measured->second, flops / peak_flops_);
}

}  // namespace weft::engine
