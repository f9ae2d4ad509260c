// Several uniform B-splines of one argument, as a polynomial per cell. Beyond the knots they are constant, and the
// cubic ones reach that constant with two continuous derivatives.
#pragma once

#include <weft/call.hpp>

#include "layers/points.hpp"

namespace curves {

using simd::IntLanes;

/// table[index] in each lane. The table is padded to a multiple of 32.
inline Lanes look_up(const float* table, [[maybe_unused]] Index size, IntLanes index) {
#if defined(EIGEN_VECTORIZE_AVX512)
  const auto places = std::bit_cast<__m512i>(index);
  Lanes found = simd::lanes(_mm512_permutex2var_ps(_mm512_loadu_ps(table), places, _mm512_loadu_ps(table + 16)));
  for (std::int32_t first = 32; first < size; first += 32) {
    const float* part = table + first;
    found = index < first
                ? found
                : simd::lanes(_mm512_permutex2var_ps(_mm512_loadu_ps(part), places, _mm512_loadu_ps(part + 16)));
  }
  return found;
#elif defined(EIGEN_VECTORIZE_AVX2)
  return simd::lanes(_mm256_i32gather_ps(table, std::bit_cast<__m256i>(index), sizeof(float)));
#else
  Lanes found;
  for (Index lane = 0; lane < simd::width; ++lane) found[lane] = table[index[lane]];
  return found;
#endif
}

template <int functions, int degree>
class Splines {
 public:
  static constexpr int order = degree + 1;

  /// `values` is [functions, knots], over [-reach, reach].
  Splines(const float* values, Index knots, float reach, weft::Scratch scratch)
      : knots_(knots),
        cells_(knots + degree - 2),
        stride_((cells_ + 31) / 32 * 32),
        density_(static_cast<float>(cells_) / (2 * reach)),
        coefficients_(scratch.take(functions * order * stride_)) {
    float* controls = scratch.take(stride_ + degree);
    for (int function = 0; function < functions; ++function) {
      const float* own = values + function * knots;
      std::fill_n(controls, degree - 1, own[0]);
      std::fill(std::copy_n(own, knots, controls + degree - 1), controls + stride_ + degree, own[knots - 1]);
      for (int power = 0; power < order; ++power) {
        for (Index cell = 0; cell < stride_; cell += simd::width) {
          Lanes sum{};
          for (int control = 0; control < order; ++control)
            sum += basis(power, control) * simd::load(controls + cell + control);
          simd::store(coefficients_ + (function * order + power) * stride_ + cell, sum);
        }
      }
    }
  }

  struct Place {
    IntLanes cell;
    Lanes fraction;
    /// The derivative of `fraction` by the argument.
    Lanes rate;
  };

  Place locate(Lanes argument) const {
    const auto cells = static_cast<float>(cells_);
    const Lanes free = argument * density_ + cells / 2;
    // In this order NaN becomes 0, and so never an index.
    const Lanes held = simd::min(simd::max(free, Lanes{}), simd::broadcast(cells));
    const IntLanes cell = __builtin_convertvector(simd::min(held, simd::broadcast(cells - 1)), IntLanes);
    return {cell, held - __builtin_convertvector(cell, Lanes), held == free ? simd::broadcast(density_) : Lanes{}};
  }

  struct Sample {
    Lanes value;
    /// By the fraction.
    Lanes slope;
  };

  Sample at(int function, const Place& place) const {
    const auto coefficient = [&](int power) {
      return look_up(coefficients_ + (function * order + power) * stride_, stride_, place.cell);
    };
    const Lanes highest = coefficient(degree);
    Sample sample{highest * place.fraction + coefficient(degree - 1), highest};
    for (int power = degree - 2; power >= 0; --power) {
      sample.slope = sample.slope * place.fraction + sample.value;
      sample.value = sample.value * place.fraction + coefficient(power);
    }
    return sample;
  }

  /// Zeroed sums for `gather`.
  Lanes* new_moments(weft::Scratch scratch) const {
    Lanes* moments = scratch.take<Lanes>(cells_ * functions * order);
    std::fill_n(moments, cells_ * functions * order, Lanes{});
    return moments;
  }

  /// Neighbouring points fall into few cells, so a masked sum for each of those is quicker than a scatter.
  static void gather(const Place& place, const std::array<Lanes, functions>& d_values, Lanes* moments) {
    const simd::Packet cells = simd::packet(__builtin_convertvector(place.cell, Lanes));
    const auto last = static_cast<std::int32_t>(Eigen::internal::predux_max(cells));
    for (auto cell = static_cast<std::int32_t>(Eigen::internal::predux_min(cells)); cell <= last; ++cell) {
      Lanes* sums = moments + Index{cell} * functions * order;
      Lanes weight = place.cell == cell ? simd::broadcast(1) : Lanes{};
      for (int power = 0; power < order; ++power, weight *= place.fraction) {
        for (int function = 0; function < functions; ++function)
          sums[function * order + power] += weight * d_values[function];
      }
    }
  }

  void add_gradients(const Lanes* moments, float* d_values) const {
    for (int function = 0; function < functions; ++function) {
      // Element k of the window belongs to the control value k places after the cell's first.
      std::array<Lanes, order> window{};
      for (Index cell = 0; cell < cells_ + degree; ++cell) {
        for (int power = 0; power < order && cell < cells_; ++power) {
          const Lanes moment = moments[(cell * functions + function) * order + power];
          for (int control = 0; control < order; ++control) {
            if (basis(power, control) != 0) window[control] += basis(power, control) * moment;
          }
        }
        d_values[function * knots_ + std::clamp<Index>(cell - degree + 1, 0, knots_ - 1)] += simd::sum(window[0]);
        for (int control = 0; control < degree; ++control) window[control] = window[control + 1];
        window[degree] = Lanes{};
      }
    }
  }

 private:
  /// The share of a cell's control value in a coefficient of its polynomial.
  static constexpr float basis(int power, int control) {
    constexpr float linear[2][2]{{1, 0}, {-1, 1}};
    constexpr float cubic[4][4]{{1, 4, 1, 0}, {-3, 0, 3, 0}, {3, -6, 3, 0}, {-1, 3, -3, 1}};
    return degree == 1 ? linear[power][control] : cubic[power][control] / 6;
  }

  Index knots_, cells_, stride_;
  float density_;
  float* coefficients_;
};

}  // namespace curves
