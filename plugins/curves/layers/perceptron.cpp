#include "layers/perceptron.hpp"

namespace curves {
namespace {

constexpr float variance_floor = 1e-5F;

/// Calls `body(first, size)` on [0, count) in groups of 4 and then 1, so that its sums do not wait for each other.
template <class Body>
void in_groups(Index count, const Body& body) {
  Index first = 0;
  for (; first + 4 <= count; first += 4) body(first, std::integral_constant<int, 4>());
  for (; first < count; ++first) body(first, std::integral_constant<int, 1>());
}

/// out += M in, where M(row, k) = matrix[row * row_step + k * step].
void add_product(const float* matrix, Index row_step, Index step, const Features& in, const Features& out) {
  for (Index column = 0; column < in.columns; ++column) {
    const Lanes* x = in.column(column);
    in_groups(out.count, [&](Index first, auto size) {
      std::array<Lanes, size> sums;
      std::copy_n(out.column(column) + first, size(), sums.begin());
      for (Index k = 0; k < in.count; ++k) {
        for (int row = 0; row < size; ++row) sums[row] += matrix[(first + row) * row_step + k * step] * x[k];
      }
      std::ranges::copy(sums, out.column(column) + first);
    });
  }
}

/// The mean over all points of `term(column)`.
template <class Term>
float mean_over_points(const Features& features, const Term& term) {
  Lanes sum = term(features.columns - 1) * features.mask(features.columns - 1);
  for (Index column = 0; column + 1 < features.columns; ++column) sum += term(column);
  return simd::sum(sum) / static_cast<float>(features.points);
}

template <class Term>
Lanes mean_over_features(const Features& features, const Term& term) {
  Lanes sum{};
  for (Index feature = 0; feature < features.count; ++feature) sum += term(feature);
  return sum / static_cast<float>(features.count);
}

}  // namespace

Features::Features(Index points, Index count, weft::Scratch scratch)
    : points(points),
      columns((points + simd::width - 1) / simd::width),
      count(count),
      values(scratch.take<Lanes>(columns * count)) {
  std::ranges::fill(all(), Lanes{});
}

Lanes Features::mask(Index index) const {
  const Lanes ones = simd::broadcast(1);
  return simd::load(reinterpret_cast<const float*>(&ones), points_in(index));
}

void linear(const float* w, const float* b, const Features& in, const Features& out) {
  for (Index column = 0; column < in.columns; ++column)
    std::transform(b, b + out.count, out.column(column), simd::broadcast);
  add_product(w, in.count, 1, in, out);
}

void linear_backward(const float* w, const Features& in, const Features& d_out, const Features& d_in, float* d_w,
                     float* d_b) {
  add_product(w, 1, in.count, d_out, d_in);
  for (Index row = 0; row < d_out.count && d_w != nullptr; ++row) {
    in_groups(in.count, [&](Index first, auto size) {
      std::array<Lanes, size> sums{};
      for (Index column = 0; column < in.columns; ++column) {
        for (int k = 0; k < size; ++k) sums[k] += d_out.column(column)[row] * in.column(column)[first + k];
      }
      for (int k = 0; k < size; ++k) d_w[row * in.count + first + k] += simd::sum(sums[k]);
    });
    Lanes sum{};
    for (Index column = 0; column < in.columns; ++column) sum += d_out.column(column)[row];
    d_b[row] += simd::sum(sum);
  }
}

void layer_norm(const Features& z, const Features& scales) {
  for (Index column = 0; column < z.columns; ++column) {
    Lanes* x = z.column(column);
    const Lanes mean = mean_over_features(z, [&](Index k) { return x[k]; });
    const Lanes variance = mean_over_features(z, [&](Index k) { return (x[k] - mean) * (x[k] - mean); });
    const Lanes scale = *scales.column(column) = 1.0F / simd::sqrt(variance + variance_floor);
    for (Index k = 0; k < z.count; ++k) x[k] = (x[k] - mean) * scale;
  }
}

void layer_norm_backward(const Features& normed, const Features& scales, const Features& gradient) {
  for (Index column = 0; column < normed.columns; ++column) {
    Lanes *x = normed.column(column), *d_x = gradient.column(column);
    const Lanes mean = mean_over_features(normed, [&](Index k) { return d_x[k]; });
    const Lanes along = mean_over_features(normed, [&](Index k) { return d_x[k] * x[k]; });
    for (Index k = 0; k < normed.count; ++k) d_x[k] = (d_x[k] - mean - x[k] * along) * *scales.column(column);
  }
}

void measure_batch(const Features& z, float* statistics) {
  for (Index k = 0; k < z.count; ++k) {
    const float mean = statistics[k] = mean_over_points(z, [&](Index column) { return z.column(column)[k]; });
    const float variance =
        mean_over_points(z, [&](Index column) { return (z.column(column)[k] - mean) * (z.column(column)[k] - mean); });
    statistics[z.count + k] = 1 / std::sqrt(variance + variance_floor);
  }
}

void batch_norm(const Features& z, const float* statistics) {
  for (Index column = 0; column < z.columns; ++column) {
    for (Index k = 0; k < z.count; ++k)
      z.column(column)[k] = (z.column(column)[k] - statistics[k]) * statistics[z.count + k];
  }
}

void batch_norm_backward(const Features& normed, const float* statistics, bool measured, const Features& gradient) {
  for (Index k = 0; k < normed.count; ++k) {
    const auto x = [&](Index column) { return normed.column(column)[k]; };
    const auto d_x = [&](Index column) -> Lanes& { return gradient.column(column)[k]; };
    const float mean = measured ? mean_over_points(normed, d_x) : 0;
    const float along = measured ? mean_over_points(normed, [&](Index column) { return d_x(column) * x(column); }) : 0;
    for (Index column = 0; column < normed.columns; ++column) {
      d_x(column) = (d_x(column) - mean - x(column) * along) * statistics[normed.count + k];
    }
    d_x(normed.columns - 1) *= normed.mask(normed.columns - 1);
  }
}

}  // namespace curves
