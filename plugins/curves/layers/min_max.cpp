#include "layers/min_max.hpp"

#include <weft/support/blocks.hpp>

#include <numbers>

#include "layers/power_of_two.hpp"

namespace curves {

using simd::IntLanes;

MinMax::MinMax(const float* table, Index groups, Index lines, bool smooth, bool learning, weft::Scratch scratch)
    : slopes_(table),
      offsets_(table + groups * lines),
      groups_(groups),
      lines_(lines),
      beta_(table[2 * groups * lines]),
      smooth_(smooth),
      shares_(scratch.take<Lanes>(3 * groups * lines + groups)),
      group_shares_(shares_ + groups * lines),
      d_slopes_(group_shares_ + groups),
      d_offsets_(d_slopes_ + groups * lines) {
  if (learning) std::fill_n(d_slopes_, 2 * groups * lines, Lanes{});
}

IntLanes MinMax::deciding_line(Lanes x) const {
  Lanes lowest{};
  IntLanes winner{};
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
  return winner;
}

template <class Body>
void MinMax::fold_lines(float start, const Body& body) const {
  const std::span<Lanes> by_group(group_shares_, groups_);
  simd::for_each_block<6>(lines_ * simd::width, [=, lines = lines_]<class Block>(Index offset, Index) {
    for (Index first = offset / simd::width; Lanes & folded : by_group) {
      Lanes known = offset == 0 ? simd::broadcast(start) : folded;
      Block::each([&](int line) { known = body(known, first + line); });
      folded = known;
      first += lines;
    }
  });
}

// With S the sum of exp(beta (line - guess)) over a group, the result is guess - ln(sum of 1 / S) / beta.
[[gnu::flatten]] Lanes MinMax::share_out(Lanes x, Lanes guess) const {
  const float sharpness = beta_ * std::numbers::log2e_v<float>;
  const float *const slopes = slopes_, *const offsets = offsets_;
  Lanes* const shares = shares_;
  // A line or group beyond these bounds counts for nothing either way. As a pass of its own, this leaves the next one
  // short enough for the processor to overlap many of its rounds.
#pragma GCC unroll 4
  for (Index line = 0, count = groups_ * lines_; line < count; ++line) {
    shares[line] = simd::clamp(sharpness * (slopes[line] * x + offsets[line] - guess), -40, 40);
  }
  fold_lines(0, [=](Lanes sum, Index line) { return sum + (shares[line] = power_of_two(shares[line])); });
  const std::span<Lanes> weights(group_shares_, groups_);
  Lanes total{};
  for (Lanes& weight : weights) total += weight = 1.0F / weight;
  const Lanes inverse = 1.0F / total;
  for (Lanes& weight : weights) weight *= weight * inverse;
  return total;
}

[[gnu::flatten]] Lanes MinMax::value(Lanes x) const {
  fold_lines(-INFINITY, [=, slopes = slopes_, offsets = offsets_](Lanes peak, Index line) {
    return simd::max(peak, slopes[line] * x + offsets[line]);
  });
  Lanes lowest = group_shares_[0];
  for (const Lanes peak : std::span(group_shares_, groups_)) lowest = simd::min(lowest, peak);
  return smooth_ ? lowest - simd::log(share_out(x, lowest)) / beta_ : lowest;
}

Lanes MinMax::backward(Lanes x, Lanes result, Lanes d_value) {
  const Index groups = groups_, lines = lines_;
  const float* const slopes = slopes_;
  Lanes *const shares = shares_, *const d_slopes = d_slopes_, *const d_offsets = d_offsets_;
  if (smooth_) {
    // The total is so near 1 that this is its logarithm.
    const Lanes total = share_out(x, result);
    weighted_values_ += d_value * (result - 2.0F * (total - 1.0F) / (beta_ * (total + 1.0F)));
  } else {
    const IntLanes winner = deciding_line(x);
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
