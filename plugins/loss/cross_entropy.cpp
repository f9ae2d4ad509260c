#include <weft/node.hpp>
#include <weft/support/classes.hpp>

#include "softmax.hpp"

namespace {

using weft::Index;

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
    shapes.cost(0.5 * static_cast<double>(shapes.extent("batch") * (4 + classes)));
  }

  void forward(const weft::Call& call, weft::In scores, weft::In labels, weft::Out loss) const {
    const std::int32_t* label = labels.data<std::int32_t>();
    const float* row = scores.data();
    double sum = 0;
    loss::Softmax(call.scratch(), scores).for_each_group([&](const loss::Softmax::Group& group) {
      const loss::Lanes log_sums = group.log_sum();
      float part = 0;
      if (smoothing > 0)
        part -= smoothing / static_cast<float>(classes) * weft::Column<>::Map(row, group.count * classes).sum();
      for (Index lane = 0; lane < group.count; ++lane, row += classes) {
        part += log_sums[lane] - (1 - smoothing) * row[weft::checked_label(*label++, scores)];
      }
      sum += part;
    });
    loss.scalar() += share * static_cast<float>(sum);
  }

  void backward(const weft::Call& call, weft::In scores, weft::In labels, weft::InGrad d_loss,
                weft::OutGrad d_scores) const {
    const float scale = share * d_loss.scalar(), even = smoothing / static_cast<float>(classes);
    loss::Softmax(call.scratch(), scores).for_each_group([&](const loss::Softmax::Group& group) {
      for (loss::Lanes& chance : group.chances) chance = scale * (chance - even);
      group.store<true>(d_scores);
    });
    float* d_row = d_scores.data();
    for (const std::int32_t label : labels.span<std::int32_t>()) {
      d_row[label] -= scale * (1 - smoothing);
      d_row += classes;
    }
  }

  Index classes = 0;
  float share = 0, smoothing = 0;
};

}  // namespace

WEFT_NODE(CrossEntropy, "loss.cross_entropy");
