#include <weft/node.hpp>

#include "paired_points.hpp"

namespace {

struct MaxSquaredError : loss::PairedPoints {
  static void declare(weft::Declaration& node) {
    node.summary("The largest squared distance between a point and its partner.");
    PairedPoints::declare(node);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.max_squared_error", "in": {"prediction": "a", "target": "b"}}})");
  }

  static void forward(const weft::Call& call, weft::Out loss) { loss.scalar() = worst(errors(call, squares)); }

  static void backward(const weft::Call& call) {
    add_at_worst(call, errors(call, squares), [](float difference) { return 2 * difference; });
  }
};

}  // namespace

WEFT_NODE(MaxSquaredError, "loss.max_squared_error");
