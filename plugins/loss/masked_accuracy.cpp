#include <weft/support/ranking.hpp>

#include "masked.hpp"

namespace {

struct MaskedAccuracy {
  static void declare(weft::Declaration& node) {
    node.summary(
        "How often the target is among the best of the classes that the mask allows. A target that is tied with others "
        "counts by its chance of being drawn.");
    loss::declare_masked_inputs(node);
    node.integer("top", "How many guesses count.").by_default(1).at_least(1);
    node.output("accuracy", weft::f32, weft::scalar);
    node.example(EXAMPLE_MASKED
                 R"( "accuracy": {"type": "loss.masked_accuracy", "in": ["scores", "mask", "target"]}})");
  }

  explicit MaskedAccuracy(const weft::Parameters& parameters) : top(parameters.integer("top")) {}

  void forward(const weft::Call& call, weft::In scores, weft::In mask, weft::In target, weft::Out accuracy) const {
    double hits = 0;
    const loss::Targets targets(call, mask, target);
    const float *row = scores.data(), *allowed = mask.data();
    for (weft::Index item = 0, items = target.size(); item < items;
         ++item, row += targets.classes, allowed += targets.classes) {
      const weft::Index right = targets[item];
      weft::Rank rank;
      for (weft::Index label = 0; label < targets.classes; ++label) {
        if (label != right && allowed[label] != 0) rank.add(row[label], row[right]);
      }
      hits += rank.within(top);
    }
    accuracy.scalar() += static_cast<float>(hits / static_cast<double>(call.total_items()));
  }

  weft::Index top;
};

}  // namespace

WEFT_NODE(MaskedAccuracy, "loss.masked_accuracy");
