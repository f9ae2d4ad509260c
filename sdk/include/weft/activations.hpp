// Activation functions on vector lanes. `slope` is given the input x and the output y, and uses the cheaper one: those
// marked `slope_from_output` never look at x. At x = 0 the lower branch counts.
#pragma once

#include <weft/lanes.hpp>

namespace weft::activation {

using simd::Lanes;

struct Identity {
  static constexpr bool slope_from_output = true;
  static Lanes value(Lanes x) { return x; }
  static Lanes slope(Lanes, Lanes) { return simd::broadcast(1); }
};

struct Tanh {
  static constexpr bool slope_from_output = true;
  static Lanes value(Lanes x) { return simd::tanh(x); }
  static Lanes slope(Lanes, Lanes y) { return 1.0F - y * y; }
};

struct Sigmoid {
  static constexpr bool slope_from_output = true;
  static Lanes value(Lanes x) { return 1.0F / (1.0F + simd::exp(-x)); }
  static Lanes slope(Lanes, Lanes y) { return y * (1.0F - y); }
};

struct Relu {
  static constexpr bool slope_from_output = true;
  // Written so that NaN passes through, and a diverged run is noticed.
  static Lanes value(Lanes x) { return x < 0.0F ? Lanes{} : x; }
  static Lanes slope(Lanes, Lanes y) { return y > 0.0F ? simd::broadcast(1) : Lanes{}; }
};

struct LeakyRelu {
  static constexpr bool slope_from_output = false;
  Lanes value(Lanes x) const { return x > 0.0F ? x : lower_slope * x; }
  Lanes slope(Lanes x, Lanes) const { return x > 0.0F ? simd::broadcast(1) : simd::broadcast(lower_slope); }

  float lower_slope = 0.01F;
};

struct Elu {
  static constexpr bool slope_from_output = true;
  static constexpr Elu selu() { return {1.6732632423543772F, 1.0507009873554805F}; }
  Lanes value(Lanes x) const { return scale * (x > 0.0F ? x : alpha * (simd::exp(x) - 1.0F)); }
  Lanes slope(Lanes, Lanes y) const { return y > 0.0F ? simd::broadcast(scale) : y + scale * alpha; }

  float alpha = 1;
  float scale = 1;
};

struct Softplus {
  static constexpr bool slope_from_output = false;
  static Lanes value(Lanes x) {
    // log(1 + e) = 2 atanh(s), whose series is short because s is at most 1/3.
    const Lanes e = simd::exp(-simd::abs(x)), s = e / (2.0F + e), z = s * s;
    const Lanes high = 2.0F / 7 + z * (2.0F / 9) + z * z * (2.0F / 11 + z * (2.0F / 13));
    return Relu::value(x) + s * (2.0F + z * (2.0F / 3 + z * (2.0F / 5 + z * high)));
  }
  static Lanes slope(Lanes x, Lanes) { return Sigmoid::value(x); }
};

struct Gelu {
  static constexpr bool slope_from_output = false;
  static Lanes value(Lanes x) { return x * normal_cdf(x); }
  static Lanes slope(Lanes x, Lanes) { return normal_cdf(x) + 0.39894228F * x * simd::exp(-0.5F * x * x); }

  /// Abramowitz and Stegun's rational form of the normal distribution function, to about 1e-7.
  static Lanes normal_cdf(Lanes x) {
    const Lanes t = 1.0F / (1.0F + 0.2316419F * simd::abs(x));
    const Lanes series =
        t * (0.31938153F + t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
    const Lanes tail = 0.39894228F * simd::exp(-0.5F * x * x) * series;
    return x > 0.0F ? 1.0F - tail : tail;
  }
};

}  // namespace weft::activation
