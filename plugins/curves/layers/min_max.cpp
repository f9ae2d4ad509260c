#include "layers/min_max.hpp"

#include <numbers>

#include "layers/power_of_two.hpp"

namespace curves {
namespace {

using simd::IntLanes;

/// 2^x for x <= 0. The floor keeps products of two shares from becoming denormal.
Lanes fraction_of_two(Lanes x) {
  return power_of_two(simd::lanes(Eigen::internal::pmax(simd::packet(x), simd::packet(simd::broadcast(-60)))));
}

}  // namespace

MinMax::MinMax(const float* table, Index groups, Index lines, bool smooth, bool learning, weft::Scratch scratch)
    : slopes_(table),
      offsets_(table + groups * lines),
      groups_(groups),
      lines_(lines),
      beta_(table[2 * groups * lines]),
      smooth_(smooth),
      shares_(scratch.take<Lanes>(3 * groups * lines + 2 * groups)),
      group_shares_(shares_ + groups * lines),
      group_peaks_(group_shares_ + groups),
      d_slopes_(group_peaks_ + groups),
      d_offsets_(d_slopes_ + groups * lines) {
  if (learning) std::fill_n(d_slopes_, 2 * groups * lines, Lanes{});
}

Lanes MinMax::hard_value(Lanes x, IntLanes& winner) const {
  Lanes lowest{};
  for (Index group = 0; group < groups_; ++group) {
    const auto first = static_cast<std::int32_t>(group * lines_);
    Lanes highest = slopes_[first] * x + offsets_[first];
    IntLanes best = IntLanes{} + first;
    for (std::int32_t line = first + 1; line < first + lines_; ++line) {
      const Lanes height = slopes_[line] * x + offsets_[line];
      best = height > highest ? IntLanes{} + line : best;
      highest = simd::max(height, highest);
    }
    winner = group == 0 ? best : highest < lowest ? best : winner;
    lowest = group == 0 ? highest : simd::min(highest, lowest);
  }
  return lowest;
}

// With S the sum of exp(beta line) over a group, the result is -ln(sum of 1 / S) / beta: one logarithm in all.
Lanes MinMax::smooth_value(Lanes x) const {
  const float sharpness = beta_ * std::numbers::log2e_v<float>;
  const Index groups = groups_, lines = lines_;
  const float *const slopes = slopes_, *const offsets = offsets_;
  Lanes *const shares = shares_, *const group_shares = group_shares_, *const peaks = group_peaks_;
  // The groups are the inner loops: they do not wait for each other, as the lines of one group would.
  for (Index group = 0; group < groups; ++group) peaks[group] = slopes[group * lines] * x + offsets[group * lines];
  for (Index line = 1; line < lines; ++line) {
    for (Index group = 0, at = line; group < groups; ++group, at += lines) {
      peaks[group] = simd::max(slopes[at] * x + offsets[at], peaks[group]);
    }
  }
  Lanes lowest = peaks[0];
  for (Index group = 1; group < groups; ++group) lowest = simd::min(lowest, peaks[group]);
  for (Index line = 0; line < lines; ++line) {
    for (Index group = 0, at = line; group < groups; ++group, at += lines) {
      const Lanes share = shares[at] = fraction_of_two(sharpness * (slopes[at] * x + offsets[at] - peaks[group]));
      group_shares[group] = line == 0 ? share : group_shares[group] + share;
    }
  }
  Lanes total{};
  for (Index group = 0; group < groups; ++group) {
    const Lanes inverse = 1.0F / group_shares[group];
    const Lanes weight = fraction_of_two(sharpness * (lowest - peaks[group])) * inverse;
    total += weight;
    group_shares[group] = weight * inverse;
  }
  const Lanes inverse = 1.0F / total;
  for (Index group = 0; group < groups; ++group) group_shares[group] *= inverse;
  return lowest - simd::log(total) / beta_;
}

Lanes MinMax::value(Lanes x) const {
  IntLanes winner{};
  return smooth_ ? smooth_value(x) : hard_value(x, winner);
}

Lanes MinMax::backward(Lanes x, Lanes d_value) {
  IntLanes winner{};
  const Lanes result = smooth_ ? smooth_value(x) : hard_value(x, winner);
  const Index groups = groups_, lines = lines_;
  const float* const slopes = slopes_;
  Lanes *const shares = shares_, *const d_slopes = d_slopes_, *const d_offsets = d_offsets_;
  if (!smooth_) {
    for (std::int32_t line = 0; line < groups * lines; ++line)
      shares[line] = winner == line ? simd::broadcast(1) : Lanes{};
  }
  Lanes d_x{};
  for (Index group = 0; group < groups; ++group) {
    const Lanes d_group = smooth_ ? d_value * group_shares_[group] : d_value;
    const Lanes d_group_x = d_group * x;
    Lanes slope{};
    for (Index line = group * lines; line < (group + 1) * lines; ++line) {
      const Lanes share = shares[line];
      d_offsets[line] += d_group * share;
      d_slopes[line] += d_group_x * share;
      slope += slopes[line] * share;
    }
    d_x += d_group * slope;
  }
  weighted_values_ += d_value * result;
  return d_x;
}

void MinMax::add_gradients(float* d_table) const {
  const Index count = groups_ * lines_;
  Lanes d_log_beta = -weighted_values_;
  for (Index line = 0; line < count; ++line) {
    d_table[line] += simd::sum(d_slopes_[line]);
    d_table[count + line] += simd::sum(d_offsets_[line]);
    d_log_beta += slopes_[line] * d_slopes_[line] + offsets_[line] * d_offsets_[line];
  }
  if (smooth_) d_table[2 * count] += simd::sum(d_log_beta);
}

}  // namespace curves
