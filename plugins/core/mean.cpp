#include <weft/node.hpp>

namespace {

struct Mean {
  static void declare(weft::Declaration& node) {
    node.summary("The mean of all elements.");
    node.input("values", weft::f32);
    node.output("mean", weft::f32, weft::scalar);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]}, "mean": {"type": "core.mean", "in": "x"}})");
  }

  void shapes(weft::Shapes& shapes) {
    shapes.split_elementwise();
    share = 1.0F / static_cast<float>(shapes.input(0).size());
  }

  void forward(weft::In values, weft::Out mean) const { mean.scalar() += share * values.array().sum(); }
  void backward(weft::InGrad d_mean, weft::OutGrad d_values) const { d_values.array() += share * d_mean.scalar(); }

  float share = 0;
};

}  // namespace

WEFT_NODE(Mean, "core.mean");
