#include <weft/node.hpp>
#include <weft/support/classes.hpp>

namespace {

struct Accuracy {
  static void declare(weft::Declaration& node) {
    node.summary("The share of samples whose label has the highest score. Among equal scores the first class counts.");
    node.input("scores", weft::f32, {"batch", "classes"});
    node.input("labels", weft::i32, {"batch"});
    node.output("accuracy", weft::f32, weft::scalar);
    node.independent_along("batch");
    node.example(R"({"scores": {"type": "core.random", "shape": ["$n", 10]},
                     "labels": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": 10},
                     "accuracy": {"type": "loss.accuracy", "in": ["scores", "labels"]}})");
  }

  void shapes(weft::Shapes& shapes) {
    samples = static_cast<float>(shapes.extent("batch"));
    shapes.cost(static_cast<double>(shapes.input(0).size()));
  }

  void forward(weft::In scores, weft::In labels, weft::Out accuracy) const {
    const float* row = scores.data();
    weft::Index right = 0;
    for (const std::int32_t label : labels.span<std::int32_t>()) {
      right += weft::checked_label(label, scores) == weft::predicted_class(row, scores.extent(1)) ? 1 : 0;
      row += scores.extent(1);
    }
    accuracy.scalar() += static_cast<float>(right) / samples;
  }

  float samples = 0;
};

}  // namespace

WEFT_NODE(Accuracy, "loss.accuracy");
