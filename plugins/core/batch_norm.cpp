#include <weft/node.hpp>

#include "rows.hpp"

namespace {

using weft::Index;
namespace simd = weft::simd;
using simd::Lanes;

/// A tensor as rows of features, which threads take in chunks that depend on its size alone.
struct Rows {
  Rows(const weft::Call& owner, weft::ConstView x) : call(owner), features(x.extent(-1)), count(x.size() / features) {}

  /// Calls `body(first_row, end_row, feature, lanes)` for each chunk of rows and each vector of features.
  template <class Body>
  void visit(const Body& body) const {
    const auto some = [&](Index begin, Index end, weft::Scratch) {
      for (Index chunk = begin; chunk < end; ++chunk) {
        simd::for_each(features, [&](Index feature, auto lanes) {
          body(chunk * chunk_rows, std::min(count, (chunk + 1) * chunk_rows), feature, lanes);
        });
      }
    };
    weft::spread(call, chunks(), 0.1 * static_cast<double>(chunk_rows * features), some);
  }

  /// The mean over the rows of `term(element, feature, lanes)`.
  template <class Term>
  const float* mean(const Term& term) const {
    float* sums = call.scratch().take(chunks() * features);
    visit([&](Index begin, Index end, Index feature, auto lanes) {
      Lanes sum{};
      for (Index row = begin; row < end; ++row) sum += term(row * features + feature, feature, lanes);
      simd::store(sums + begin / chunk_rows * features + feature, sum / static_cast<float>(count), lanes);
    });
    core::add_rows(sums + features, chunks() - 1, features, sums);
    return sums;
  }

  Index chunks() const { return (count + chunk_rows - 1) / chunk_rows; }

  static constexpr Index chunk_rows = 128;
  const weft::Call& call;
  Index features, count;
};

struct BatchNorm {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Brings each feature (the last axis) to mean 0 and variance 1 over the batch, then applies a trained gain and "
        "shift. Evaluation, and a batch of one row, use the running moments of training.");
    node.input("x", weft::f32, {"...", "features"});
    node.number("momentum", "The share of each batch in the running moments.").by_default(0.1).range(0, 1);
    node.number("epsilon", "Added to the variance.").by_default(1e-5).at_least(1e-30);
    node.weight("gain", {"features"}, weft::Init::constant(1));
    node.weight("shift", {"features"});
    node.state("mean", {"features"});
    node.state("variance", {"features"}, weft::Init::constant(1));
    node.output("y", weft::f32);
    node.example(
        R"({"x": {"type": "core.random", "shape": ["$n", 24]}, "even": {"type": "core.batch_norm", "in": "x"}})");
  }

  void shapes(weft::Shapes& shapes) {
    momentum = static_cast<float>(shapes.number("momentum"));
    epsilon = static_cast<float>(shapes.number("epsilon"));
    shapes.output(0, weft::f32, shapes.input(0).shape(), core::split_rows(shapes));
    from_batch = shapes.training() && shapes.input(0).size() > shapes.extent("features");
    if (from_batch) shapes.needs_all();
  }

  struct Moments {
    const float *mean, *variance;
  };

  static Moments batch_moments(const Rows& rows, const float* x) {
    const float* mean = rows.mean([=](Index at, Index, auto lanes) { return simd::load(x + at, lanes); });
    return {mean, rows.mean([=](Index at, Index feature, auto lanes) {
              const Lanes centred = simd::load(x + at, lanes) - simd::load(mean + feature, lanes);
              return centred * centred;
            })};
  }

  Lanes inverse_deviation(const Moments& moments, Index feature, Index lanes) const {
    return 1.0F / simd::sqrt(simd::load(moments.variance + feature, lanes) + epsilon);
  }

  void forward(const weft::Call& call, weft::In x, weft::Weight gain, weft::Weight shift, weft::State mean,
               weft::State variance, weft::Out y) const {
    const Rows rows(call, x);
    const float* from = x.data();
    float* to = y.data();
    const Moments moments = from_batch ? batch_moments(rows, from) : Moments{mean.data(), variance.data()};
    rows.visit([&](Index begin, Index end, Index feature, auto lanes) {
      const Lanes scale = simd::load(gain.data() + feature, lanes) * inverse_deviation(moments, feature, lanes);
      const Lanes centre = simd::load(moments.mean + feature, lanes),
                  offset = simd::load(shift.data() + feature, lanes);
      for (Index at = begin * rows.features + feature, step = rows.features; at < end * step; at += step) {
        simd::store(to + at, (simd::load(from + at, lanes) - centre) * scale + offset, lanes);
      }
    });
    if (!from_batch) return;
    const float unbiased = static_cast<float>(rows.count) / static_cast<float>(rows.count - 1);
    for (Index feature = 0; feature < rows.features; ++feature) {
      mean.data()[feature] += momentum * (moments.mean[feature] - mean.data()[feature]);
      variance.data()[feature] += momentum * (unbiased * moments.variance[feature] - variance.data()[feature]);
    }
  }

  void backward(const weft::Call& call, weft::In x, weft::Weight gain, weft::State mean, weft::State variance,
                weft::InGrad d_y, weft::OutGrad d_x, weft::WeightGrad d_gain, weft::WeightGrad d_shift) const {
    const Rows rows(call, x);
    const float *values = x.data(), *from = d_y.data();
    const Moments moments = from_batch ? batch_moments(rows, values) : Moments{mean.data(), variance.data()};
    const float* level = rows.mean([=](Index at, Index, auto lanes) { return simd::load(from + at, lanes); });
    const float* along = rows.mean([=](Index at, Index feature, auto lanes) {
      return simd::load(from + at, lanes) *
             (simd::load(values + at, lanes) - simd::load(moments.mean + feature, lanes));
    });
    const auto count = static_cast<float>(rows.count);
    simd::for_each(rows.features, [&](Index feature, Index lanes) {
      const Lanes slope = simd::load(along + feature, lanes) * inverse_deviation(moments, feature, lanes);
      if (d_gain) simd::add_to(d_gain.data() + feature, count * slope, lanes);
      if (d_shift) simd::add_to(d_shift.data() + feature, count * simd::load(level + feature, lanes), lanes);
    });
    if (!d_x) return;
    float* to = d_x.data();
    rows.visit([&](Index begin, Index end, Index feature, auto lanes) {
      const Lanes inverse = inverse_deviation(moments, feature, lanes);
      const Lanes scale = simd::load(gain.data() + feature, lanes) * inverse;
      const Lanes centre = simd::load(moments.mean + feature, lanes);
      const Lanes offset = from_batch ? simd::load(level + feature, lanes) : Lanes{};
      const Lanes slope = from_batch ? simd::load(along + feature, lanes) * inverse * inverse : Lanes{};
      for (Index at = begin * rows.features + feature, step = rows.features; at < end * step; at += step) {
        const Lanes centred = simd::load(values + at, lanes) - centre;
        simd::add_to(to + at, scale * (simd::load(from + at, lanes) - offset - slope * centred), lanes);
      }
    });
  }

  float momentum = 0, epsilon = 0;
  bool from_batch = false;
};

}  // namespace

WEFT_NODE(BatchNorm, "core.batch_norm");
