// A layer: a parameter, weights, and work on the weights alone that `prepare` does once a step.
#include <weft/node.hpp>

namespace {

struct PositiveLinear {
  static void declare(weft::Declaration& node) {
    node.summary("x exp(W) + b, element by element in W, so that no output falls when an input rises.");
    node.input("x", weft::f32, {"samples", "features"});
    node.integer("outputs", "Features of the result.").by_default(1).at_least(1);
    node.output("y", weft::f32, {"samples", "outputs"});
    node.weight("W", {"features", "outputs"}, weft::Init::normal(0.1));
    node.weight("b", {"outputs"});
    node.prepared("exp(W)", {"features", "outputs"});
    node.independent_along("samples");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 6]},
                     "y": {"type": "example.positive_linear", "in": "x", "outputs": 4}})");
  }

  static void prepare(weft::Weight w, weft::Prepared positive) { positive.array() = w.array().exp(); }

  static void forward(weft::In x, weft::Weight, weft::Weight b, weft::Prepared positive, weft::Out y) {
    y.matrix() = x.matrix().lazyProduct(positive.matrix()).rowwise() + b.matrix().row(0);
  }

  static void backward(weft::In x, weft::Prepared positive, weft::InGrad d_y, weft::OutGrad d_x, weft::WeightGrad,
                       weft::WeightGrad d_b, weft::PreparedGrad d_positive) {
    if (d_x) d_x.matrix() += d_y.matrix().lazyProduct(positive.matrix().transpose());
    if (d_b) d_b.matrix() += d_y.matrix().colwise().sum();
    if (d_positive) d_positive.matrix() += x.matrix().transpose().lazyProduct(d_y.matrix());
  }

  static void prepare_backward(weft::Prepared positive, weft::PreparedGrad d_positive, weft::WeightGrad d_w) {
    d_w.array() += d_positive.array() * positive.array();
  }
};

}  // namespace

WEFT_NODE(PositiveLinear, "example.positive_linear");
