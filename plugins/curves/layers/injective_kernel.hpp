// y = f(A x + b), or (f(z) + k z) / 2 with z = A x + b for a skip connection, in one pass over the points.
#pragma once

#include <weft/activations.hpp>

#include "layers/min_max.hpp"

namespace curves {

/// Gives a fixed activation the interface of MinMax.
template <class Function>
struct Fixed {
  Lanes value(Lanes z) const { return function.value(z); }
  Lanes backward(Lanes z, Lanes, Lanes d_value) const { return d_value * function.slope(z, function.value(z)); }
  /// The slope from the output alone saves evaluating the function again.
  Lanes slope_at_output(Lanes result) const
    requires Function::slope_from_output
  {
    return function.slope(result, result);
  }
  static void add_gradients(float*) {}

  Function function;
};

/// A leaky ReLU that gathers the gradient of its lower slope.
struct Prelu {
  Lanes value(Lanes z) const { return function.value(z); }
  Lanes backward(Lanes z, Lanes, Lanes d_value) {
    d_slope += d_value * simd::min(z, Lanes{});
    return d_value * function.slope(z, z);
  }
  void add_gradients(float* d_table) const { *d_table += simd::sum(d_slope); }

  weft::activation::LeakyRelu function;
  Lanes d_slope{};
};

/// A layer's prepared table begins with A, b and k; the activation's own numbers follow.
template <int dimensions>
struct Affine {
  static constexpr int bias = dimensions * dimensions, skip = bias + dimensions, size = skip + 1;

  explicit Affine(const float* table) {
    for (int index = 0; index < size; ++index) numbers[index] = simd::broadcast(table[index]);
  }

  Lanes row(int axis, const Coordinates<dimensions>& x) const {
    Lanes z = numbers[bias + axis];
    for (int column = 0; column < dimensions; ++column) z += numbers[axis * dimensions + column] * x[column];
    return z;
  }

  std::array<Lanes, size> numbers;
};

template <int dimensions, bool skip, class Activation>
[[gnu::flatten]] void injective_forward(const float* table, const Activation activation, Index points, const float* in,
                                        float* out) {
  const Affine<dimensions> affine(table);
  simd::for_each(points, [&](Index at, auto count) {
    const auto x = load_points<dimensions>(in + at, points, count);
    for (int axis = 0; axis < dimensions; ++axis) {
      const Lanes z = affine.row(axis, x);
      const Lanes y = activation.value(z);
      simd::store(out + axis * points + at, skip ? 0.5F * (y + affine.numbers[affine.skip] * z) : y, count);
    }
  });
}

/// The tensors of a backward pass. `d_in` and `d_table` are null when they are not wanted.
struct InjectivePass {
  Index points;
  const float *in, *out, *d_out;
  float *d_in, *d_table;
};

template <int dimensions, bool skip, class Activation>
[[gnu::flatten]] void injective_backward(const float* table, Activation activation, const InjectivePass pass) {
  using Layout = Affine<dimensions>;
  const Layout affine(table);
  std::array<Lanes, Layout::size> sums{};
  const auto through_activation = [&](Lanes z, Lanes y, Lanes d_y) {
    if constexpr (requires { activation.slope_at_output(y); }) {
      if (!skip) return d_y * activation.slope_at_output(y);
    }
    if (skip) d_y *= 0.5F;
    const Lanes d_z = activation.backward(z, skip ? 2.0F * y - affine.numbers[Layout::skip] * z : y, d_y);
    sums[Layout::skip] += d_y * z;
    return skip ? d_z + affine.numbers[Layout::skip] * d_y : d_z;
  };
  simd::for_each(pass.points, [&](Index at, auto count) {
    const auto x = load_points<dimensions>(pass.in + at, pass.points, count);
    Coordinates<dimensions> d_x{};
    for (int axis = 0; axis < dimensions; ++axis) {
      const Index place = axis * pass.points + at;
      const Lanes d_z = through_activation(affine.row(axis, x), simd::load(pass.out + place, count),
                                           simd::load(pass.d_out + place, count));
      sums[Layout::bias + axis] += d_z;
      for (int column = 0; column < dimensions; ++column) {
        sums[axis * dimensions + column] += d_z * x[column];
        d_x[column] += d_z * affine.numbers[axis * dimensions + column];
      }
    }
    if (pass.d_in == nullptr) return;
    for (int axis = 0; axis < dimensions; ++axis) simd::add_to(pass.d_in + axis * pass.points + at, d_x[axis], count);
  });
  if (pass.d_table == nullptr) return;
  for (int index = 0; index < Layout::size; ++index) pass.d_table[index] += simd::sum(sums[index]);
  activation.add_gradients(pass.d_table + Layout::size);
}

}  // namespace curves
