#include <weft/node.hpp>

#include "rows.hpp"

namespace {

using weft::Index;
namespace simd = weft::simd;

struct LayerNorm {
  static void declare(weft::Declaration& node) {
    node.summary("Brings each row of the last axis to mean 0 and variance 1, then applies a trained gain and shift.");
    node.input("x", weft::f32, {"...", "features"});
    node.number("epsilon", "Added to the variance.").by_default(1e-5).at_least(1e-30);
    node.weight("gain", {"features"}, weft::Init::constant(1));
    node.weight("shift", {"features"});
    node.output("y", weft::f32);
    node.example(
        R"({"x": {"type": "core.random", "shape": ["$n", 24]}, "even": {"type": "core.layer_norm", "in": "x"}})");
  }

  void shapes(weft::Shapes& shapes) {
    epsilon = static_cast<float>(shapes.number("epsilon"));
    features = shapes.extent("features");
    shapes.output(0, weft::f32, shapes.input(0).shape(), core::split_rows(shapes));
    shapes.cost(0.3 * static_cast<double>(shapes.input(0).size()));
  }

  /// The mean over a row of `term(at, count)`, whose lanes past `count` do not matter.
  template <class Term>
  float mean_of(const Term& term) const {
    static constexpr std::array<float, 16> ones{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    simd::Lanes sum{};
    simd::for_each(features, [&](Index at, auto count) { sum += simd::load(ones.data(), count) * term(at, count); });
    return simd::sum(sum) / static_cast<float>(features);
  }

  /// A row's mean, and 1 over its deviation.
  std::pair<float, float> moments(const float* row) const {
    const float mean = mean_of([=](Index at, auto count) { return simd::load(row + at, count); });
    const float variance = mean_of([=](Index at, auto count) {
      const simd::Lanes centred = simd::load(row + at, count) - mean;
      return centred * centred;
    });
    return {mean, 1 / std::sqrt(variance + epsilon)};
  }

  void forward(weft::In x, weft::Weight gain, weft::Weight shift, weft::Out y) const {
    const float *gains = gain.data(), *shifts = shift.data();
    float* to = y.data();
    for (const float *row = x.data(), *end = row + x.size(); row < end; row += features, to += features) {
      const std::pair<float, float> spread = moments(row);
      simd::for_each(features, [=](Index at, auto count) {
        const simd::Lanes even = (simd::load(row + at, count) - spread.first) * spread.second;
        simd::store(to + at, even * simd::load(gains + at, count) + simd::load(shifts + at, count), count);
      });
    }
  }

  void backward(weft::In x, weft::Weight gain, weft::InGrad d_y, weft::OutGrad d_x, weft::WeightGrad d_gain,
                weft::WeightGrad d_shift) const {
    const float *values = x.data(), *gains = gain.data(), *from = d_y.data();
    float* to = d_x ? d_x.data() : nullptr;
    float* d_gains = d_gain ? d_gain.data() : nullptr;
    if (d_shift) core::add_rows(from, x.size() / features, features, d_shift.data());
    for (Index row = 0, size = x.size(); row < size; row += features) {
      const std::pair<float, float> spread = moments(values + row);
      const auto even = [=](Index at, auto count) {
        return (simd::load(values + row + at, count) - spread.first) * spread.second;
      };
      const auto d_even = [=](Index at, auto count) {
        return simd::load(from + row + at, count) * simd::load(gains + at, count);
      };
      const float mean = mean_of(d_even);
      const float along = mean_of([&](Index at, auto count) { return d_even(at, count) * even(at, count); });
      simd::for_each(features, [=](Index at, auto count) {
        const simd::Lanes unit = even(at, count);
        if (d_gains != nullptr) simd::add_to(d_gains + at, unit * simd::load(from + row + at, count), count);
        if (to != nullptr)
          simd::add_to(to + row + at, (d_even(at, count) - mean - unit * along) * spread.second, count);
      });
    }
  }

  float epsilon = 0;
  Index features = 0;
};

}  // namespace

WEFT_NODE(LayerNorm, "core.layer_norm");
