#include <weft/lanes.hpp>

#include "masked.hpp"

namespace {

using weft::Index;
namespace simd = weft::simd;

/// Writes the softmax over the allowed classes, with exactly 0 for the others. Returns the log of its denominator.
float masked_softmax(const float* scores, const float* mask, Index classes, float* probabilities) {
  float highest = -std::numeric_limits<float>::infinity();
  for (Index label = 0; label < classes; ++label)
    highest = mask[label] != 0 ? std::max(highest, scores[label]) : highest;
  const auto weights = [&](Index offset, Index count) {
    return simd::load(mask + offset, count) != 0.0F ? simd::exp(simd::load(scores + offset, count) - highest)
                                                    : simd::Lanes{};
  };
  simd::Lanes sums{};
  simd::for_each(classes, [&](Index offset, auto count) { sums += weights(offset, count); });
  const float total = simd::sum(sums);
  simd::for_each(classes, [&](Index offset, auto count) {
    simd::store(probabilities + offset, weights(offset, count) / total, count);
  });
  return highest + std::log(total);
}

struct MaskedNll {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The mean of -log p(target), where p is the softmax over the classes that each item's mask allows. The others "
        "are left out, however high they score.");
    loss::declare_masked_inputs(node);
    node.output("loss", weft::f32, weft::scalar);
    node.output("probabilities", weft::f32, {"batch", "classes"});
    node.example(EXAMPLE_MASKED R"( "nll": {"type": "loss.masked_nll", "in": ["scores", "mask", "target"]}})");
  }

  static void shapes(weft::Shapes& shapes) {
    shapes.cost(static_cast<double>(shapes.extent("batch") * (20 + shapes.extent("classes"))));
  }

  static void forward(const weft::Call& call, weft::In scores, weft::In mask, weft::In target, weft::Out mean,
                      weft::Out probabilities) {
    double sum = 0;
    for (Index item = 0; item < target.size(); ++item) {
      const float right = scores.row(item)[loss::allowed_target(call, mask, target, item)];
      sum += masked_softmax(scores.row(item).data(), mask.row(item).data(), scores.extent(1),
                            probabilities.row(item).data()) -
             right;
    }
    mean.scalar() += static_cast<float>(sum / static_cast<double>(call.total_items()));
  }

  static void backward(const weft::Call& call, weft::In, weft::In, weft::In target, weft::Result,
                       weft::Result probabilities, weft::InGrad d_mean, weft::InGrad d_probabilities,
                       weft::OutGrad d_scores) {
    if (!d_scores) return;
    if (d_mean) {
      const float share = d_mean.scalar() / static_cast<float>(call.total_items());
      d_scores.array() += share * probabilities.array();
      for (Index item = 0; item < target.size(); ++item) d_scores.row(item)[target.data<std::int32_t>()[item]] -= share;
    }
    for (Index item = 0; d_probabilities && item < target.size(); ++item) {
      const float expected = (probabilities.row(item) * d_probabilities.row(item)).sum();
      d_scores.row(item) += probabilities.row(item) * (d_probabilities.row(item) - expected);
    }
  }
};

}  // namespace

WEFT_NODE(MaskedNll, "loss.masked_nll");
