#include <weft/activations.hpp>

#include <numeric>

#include "tests/support/catch.hpp"

namespace simd = weft::simd;

TEST_CASE("The vector exp, tanh and softplus are within 6e-7 of the true value") {
  double worst = 0;
  for (int step = -8700; step <= 8800; ++step) {
    const float x = 0.01F * static_cast<float>(step), small = x / 8.5F;
    worst = std::max(worst, std::abs(simd::exp(simd::broadcast(x))[0] / std::exp(double{x}) - 1));
    const float bent = simd::tanh(simd::broadcast(small))[0];
    if (step != 0) worst = std::max(worst, std::abs(bent / std::tanh(double{small}) - 1));
    worst = std::max(worst, std::abs(weft::activation::Softplus::value(simd::broadcast(small))[0] /
                                         std::log1p(std::exp(double{small})) -
                                     1));
    if (std::abs(bent) > 1 || simd::tanh(simd::broadcast(-small))[0] != -bent) FAIL("tanh of " << small);
  }
  CHECK(worst < 6e-7);
}

TEST_CASE("The vector exp and tanh keep their limits and pass NaN on") {
  const simd::Lanes infinite = simd::broadcast(INFINITY), unknown = simd::broadcast(NAN);
  CHECK(simd::exp(simd::Lanes{})[0] == 1);
  CHECK(simd::exp(-infinite)[0] == 0);
  CHECK(std::isinf(simd::exp(infinite)[0]));
  CHECK(simd::tanh(infinite)[0] > 0.9999994F);
  CHECK(std::isnan(simd::exp(unknown)[0]));
  CHECK(std::isnan(simd::tanh(unknown)[0]));
}

TEST_CASE("A partial load or store touches only its own lanes") {
  for (weft::Index count = 0; count <= simd::width; ++count) {
    std::vector<float> from(count + 1), to(simd::width, -1);
    std::iota(from.begin(), from.end(), 1.0F);
    const simd::Lanes loaded = simd::load(from.data(), count);
    simd::store(to.data(), loaded, count);
    CHECK(simd::bits_of(loaded != 0.0F) == (1U << count) - 1);
    for (weft::Index lane = 0; lane < simd::width; ++lane) CHECK(to[lane] == (lane < count ? from[lane] : -1));
  }
}
