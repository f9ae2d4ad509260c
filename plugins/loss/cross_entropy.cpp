#include <weft/lanes.hpp>
#include <weft/node.hpp>
#include <weft/support/classes.hpp>

namespace {

using weft::Index;
namespace simd = weft::simd;

/// log(sum(exp(scores))), without overflow.
float log_sum_exp(const float* scores, Index classes) {
  float highest = scores[0];
  for (Index other = 1; other < classes; ++other) highest = std::max(highest, scores[other]);
  simd::Lanes lane_numbers{}, sum{};
  for (int lane = 0; lane < simd::width; ++lane) lane_numbers[lane] = static_cast<float>(lane);
  simd::for_each(classes, [&](Index at, Index count) {
    sum +=
        lane_numbers < static_cast<float>(count) ? simd::exp(simd::load(scores + at, count) - highest) : simd::Lanes{};
  });
  return highest + std::log(simd::sum(sum));
}

struct CrossEntropy {
  static void declare(weft::Declaration& node) {
    node.summary("The mean negative log of the softmax at each sample's label.");
    node.input("scores", weft::f32, {"batch", "classes"}).about("Logits, before any softmax.");
    node.input("labels", weft::i32, {"batch"});
    node.number("smoothing", "The share of each label that is spread over all classes.").by_default(0).range(0, 1);
    node.output("loss", weft::f32, weft::scalar);
    node.independent_along("batch");
    node.example(R"({"scores": {"type": "core.random", "shape": ["$n", 10]},
                     "labels": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": 10},
                     "loss": {"type": "loss.cross_entropy", "in": ["scores", "labels"], "smoothing": 0.1}})");
  }

  void shapes(weft::Shapes& shapes) {
    classes = shapes.extent("classes");
    if (classes == 0) throw weft::InputError(shapes.input(0).description(), ", which has no classes");
    share = 1.0F / static_cast<float>(shapes.extent("batch"));
    smoothing = static_cast<float>(shapes.number("smoothing"));
    shapes.cost(static_cast<double>(shapes.extent("batch") * (12 + classes / 2)));
  }

  void forward(weft::In scores, weft::In labels, weft::Out loss) const {
    const float* row = scores.data();
    double sum = 0;
    for (const std::int32_t label : labels.span<std::int32_t>()) {
      sum += log_sum_exp(row, classes) - (1 - smoothing) * row[weft::checked_label(label, scores)];
      if (smoothing > 0) sum -= smoothing * Eigen::Map<const weft::Column<>>(row, classes).mean();
      row += classes;
    }
    loss.scalar() += share * static_cast<float>(sum);
  }

  void backward(weft::In scores, weft::In labels, weft::InGrad d_loss, weft::OutGrad d_scores) const {
    const float scale = share * d_loss.scalar(), even = smoothing / static_cast<float>(classes);
    const float* row = scores.data();
    float* d_row = d_scores.data();
    for (const std::int32_t label : labels.span<std::int32_t>()) {
      const float total = log_sum_exp(row, classes);
      simd::for_each(classes, [=](Index at, auto count) {
        simd::add_to(d_row + at, scale * (simd::exp(simd::load(row + at, count) - total) - even), count);
      });
      d_row[label] -= scale * (1 - smoothing);
      row += classes;
      d_row += classes;
    }
  }

  Index classes = 0;
  float share = 0, smoothing = 0;
};

}  // namespace

WEFT_NODE(CrossEntropy, "loss.cross_entropy");
