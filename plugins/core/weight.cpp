#include <weft/node.hpp>

#include "extents.hpp"

namespace {

struct FreeWeight {
  static void declare(weft::Declaration& node) {
    node.summary("A tensor that is itself trained: a latent code, an embedding, a scale.");
    node.numbers("shape", "Its extents.").range(0, core::largest_extent);
    node.number("mean", "The mean of its normal starting values.").by_default(0);
    node.number("deviation", "Their standard deviation.").by_default(1).at_least(0);
    node.output("value", weft::f32);
    node.example(R"({"codes": {"type": "core.weight", "shape": ["$n", 8]}})");
  }

  explicit FreeWeight(const weft::Parameters& parameters) : mean(static_cast<float>(parameters.number("mean"))) {}

  static void shapes(weft::Shapes& shapes) {
    shapes.output(0, weft::f32, core::shape_parameter(shapes));
    shapes.weight("value", core::shape_parameter(shapes), weft::Init::normal(shapes.number("deviation")));
  }

  void initialize(weft::NewWeight weight) const { weight.array() += mean; }
  static void forward(weft::Weight weight, weft::Out value) { value.array() = weight.array(); }
  static void backward(weft::InGrad d_value, weft::WeightGrad d_weight) { d_weight.array() += d_value.array(); }

  float mean;
};

}  // namespace

WEFT_NODE(FreeWeight, "core.weight");
