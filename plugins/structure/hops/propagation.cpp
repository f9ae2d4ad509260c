#include "propagation.hpp"

#include <weft/support/blocks.hpp>

#include "../interdependence.hpp"

namespace structure {
namespace {

void scale_rows(const std::vector<float>& factors, const float* from, float* to, Index width) {
  if (width == 1) {
    std::transform(factors.begin(), factors.end(), from, to, std::multiplies());
    return;
  }
  for (const float factor : factors) {
    weft::simd::for_each(width, [=](Index at, auto count) {
      weft::simd::store(to + at, factor * weft::simd::load(from + at, count), count);
    });
    from += width;
    to += width;
  }
}

/// A row vector that knows which of its entries were touched.
struct SparseVector {
  explicit SparseVector(Index size) : values(size), listed(size) {}

  void add(std::int32_t at, double value) {
    if (value == 0) return;
    if (!listed[at]) support.push_back(at);
    listed[at] = true;
    values[at] += value;
  }
  void clear() {
    for (const std::int32_t at : support) values[at] = 0, listed[at] = false;
    support.clear();
  }

  std::vector<double> values;
  std::vector<bool> listed;
  std::vector<std::int32_t> support;
};

}  // namespace

weft::SparseBuilder Propagation::matrix(const weft::Call& call) const {
  check_matrix_entries(static_cast<double>(size_) * static_cast<double>(size_));
  constexpr Index width = 64;
  std::vector<float> units(size_ * width), rows(size_ * width);
  weft::SparseBuilder matrix{static_cast<std::int32_t>(size_)};
  for (Index first = 0; first < size_; first += width) {
    const Index count = std::min(width, size_ - first);
    std::ranges::fill(units, 0);
    for (Index unit = 0; unit < count; ++unit) units[(first + unit) * width + unit] = 1;
    apply(call, false, units.data(), rows.data(), width);
    for (Index unit = 0; unit < count; ++unit) {
      for (Index column = 0; column < size_; ++column) {
        if (const float value = rows[column * width + unit]; value != 0) matrix.add(column, value);
      }
      matrix.end_row();
    }
  }
  return matrix;
}

std::vector<HopStep> Polynomial::power(Index hops) {
  return hops == 0 ? std::vector<HopStep>{{0, 1}} : std::vector<HopStep>(hops, {1, 0});
}

std::vector<HopStep> Polynomial::sum_of_powers(Index hops) {
  if (hops < 1) throw weft::ParameterError("hops", "an accumulative structure needs at least 1");
  std::vector<HopStep> steps(hops, {1, 1});
  steps.back().restart = 0;
  return steps;
}

Polynomial::Polynomial(std::unique_ptr<Hop> hop, std::vector<HopStep> steps)
    : Propagation(hop->size()), hop_(std::move(hop)), steps_(std::move(steps)) {}

void Polynomial::normalize_columns() {
  const std::vector<float> ones(size(), 1);
  std::vector<float> sums = ones, next(size());
  float scale = 1;
  for (HopStep& step : steps_) {
    step.restart *= scale;
    hop_->step(false, step, {sums.data(), ones.data(), next.data(), 1}, 0, size());
    const float largest = std::ranges::max(next);
    const float shrink = largest > 0 ? std::ldexp(1.0F, -std::ilogb(largest)) : 1;
    std::ranges::transform(next, sums.begin(), [=](float sum) { return sum * shrink; });
    step = {step.hop * shrink, step.restart * shrink};
    scale *= shrink;
  }
  for (const float sum : sums) {
    column_factors_.push_back(normalizing_factor(Normalization::column, Normalization::column, sum));
  }
}

void Polynomial::apply(const weft::Call& call, bool adjoint, const float* x, float* y, Index width) const {
  if (adjoint && !column_factors_.empty()) {
    float* scaled = call.scratch().take(size() * width);
    scale_rows(column_factors_, x, scaled, width);
    x = scaled;
  }
  float* spare = steps_.size() > 1 ? call.scratch().take(size() * width) : nullptr;
  const float* from = x;
  std::size_t left = steps_.size();
  for (const HopStep step : steps_) {
    float* to = --left % 2 == 0 ? y : spare;
    weft::spread(call, size(), hop_->nanoseconds_per_position(width), [&](Index begin, Index end, weft::Scratch) {
      hop_->step(adjoint, step, {from, x, to, width}, begin, end);
    });
    from = to;
  }
  if (!adjoint && !column_factors_.empty()) scale_rows(column_factors_, y, y, width);
}

double Polynomial::nanoseconds(Index width) const {
  return static_cast<double>(size() * std::ssize(steps_)) * hop_->nanoseconds_per_position(width);
}

weft::SparseBuilder Polynomial::matrix(const weft::Call& call) const {
  // So many hops reach about everywhere.
  constexpr std::size_t many = 32;
  return steps_.size() > many || size() <= 4096 ? Propagation::matrix(call) : matrix_by_walking();
}

weft::SparseBuilder Polynomial::matrix_by_walking() const {
  weft::SparseBuilder matrix{static_cast<std::int32_t>(size())};
  SparseVector reached(size()), next(size());
  for (std::int32_t row = 0; row < size(); ++row) {
    reached.add(row, 1);
    for (const HopStep step : steps_) {
      for (const std::int32_t from : reached.support) {
        const double leaving = step.hop * reached.values[from] * hop_->factors(true)[from];
        next.add(from, leaving * hop_->self() * hop_->factors(false)[from]);
        for (const std::int32_t to : hop_->targets(from)) next.add(to, leaving * hop_->factors(false)[to]);
      }
      next.add(row, step.restart);
      reached.clear();
      std::swap(reached, next);
    }
    std::ranges::sort(reached.support);
    for (const std::int32_t column : reached.support) {
      matrix.add(column, reached.values[column] * (column_factors_.empty() ? 1 : column_factors_[column]));
    }
    matrix.end_row();
    reached.clear();
    const auto entries = static_cast<double>(matrix.values.size());
    if (entries > matrix_entry_limit)
      check_matrix_entries(std::round(entries * static_cast<double>(size()) / (row + 1)));
  }
  return matrix;
}

}  // namespace structure
