#include <weft/node.hpp>

#include "paired_points.hpp"

namespace {

struct MaxAbsoluteError : loss::PairedPoints {
  static void declare(weft::Declaration& node) {
    node.summary("The largest sum of absolute coordinate differences between a point and its partner.");
    PairedPoints::declare(node);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.max_abs_error", "in": {"prediction": "a", "target": "b"}}})");
  }

  static constexpr auto magnitudes = [](const auto& values) { return values.abs(); };

  static void forward(const weft::Call& call, weft::Out loss) { loss.scalar() = worst(errors(call, magnitudes)); }

  static void backward(const weft::Call& call) {
    add_at_worst(call, errors(call, magnitudes),
                 [](float difference) { return difference == 0 ? 0 : std::copysign(1.0F, difference); });
  }
};

}  // namespace

WEFT_NODE(MaxAbsoluteError, "loss.max_abs_error");
