#include "masked.hpp"
#include "softmax.hpp"

namespace {

using weft::Index;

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
    shapes.cost(static_cast<double>(shapes.extent("batch") * (3 + shapes.extent("classes"))));
  }

  static void forward(const weft::Call& call, weft::In scores, weft::In mask, weft::In target, weft::Out mean,
                      weft::Out probabilities) {
    double sum = 0;
    const loss::Targets targets(call, mask, target);
    const float* row = scores.data();
    loss::Softmax(call.scratch(), scores, mask).for_each_group([&](const loss::Softmax::Group& group) {
      const loss::Lanes log_sums = group.log_sum();
      for (Index lane = 0; lane < group.count; ++lane, row += targets.classes)
        sum += log_sums[lane] - row[targets[group.first + lane]];
      group.store<false>(probabilities);
    });
    mean.scalar() += static_cast<float>(sum / static_cast<double>(call.total_items()));
  }

  static void backward(const weft::Call& call, weft::In, weft::In, weft::In target, weft::Result,
                       weft::Result probabilities, weft::InGrad d_mean, weft::InGrad d_probabilities,
                       weft::OutGrad d_scores) {
    if (!d_scores) return;
    if (d_mean) {
      const float share = d_mean.scalar() / static_cast<float>(call.total_items());
      d_scores.array() += share * probabilities.array();
      auto d_rows = d_scores.matrix();
      for (Index item = 0; const std::int32_t label : target.span<std::int32_t>()) d_rows(item++, label) -= share;
    }
    for (Index item = 0; d_probabilities && item < target.size(); ++item) {
      const float expected = (probabilities.row(item) * d_probabilities.row(item)).sum();
      d_scores.row(item) += probabilities.row(item) * (d_probabilities.row(item) - expected);
    }
  }
};

}  // namespace

WEFT_NODE(MaskedNll, "loss.masked_nll");
