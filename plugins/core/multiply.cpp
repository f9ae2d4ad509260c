#include <weft/node.hpp>

namespace {

struct Multiply {
  static void declare(weft::Declaration& node) {
    node.summary("The product of two tensors of one shape, element by element.");
    node.input("left", weft::f32);
    node.input("right", weft::f32);
    node.output("product", weft::f32);
    node.example(
        R"({"a": {"type": "core.random", "shape": ["$n", 16]}, "b": {"type": "core.random", "shape": ["$n", 16]},
                     "product": {"type": "core.multiply", "in": {"left": "a", "right": "b"}}})");
  }

  static void shapes(weft::Shapes& shapes) {
    shapes.output(0, weft::f32, shapes.input(0).shape(), shapes.split_elementwise());
  }

  static void forward(weft::In left, weft::In right, weft::Out product) {
    product.array() = left.array() * right.array();
  }

  static void backward(weft::In left, weft::In right, weft::InGrad d_product, weft::OutGrad d_left,
                       weft::OutGrad d_right) {
    if (d_left) d_left.array() += d_product.array() * right.array();
    if (d_right) d_right.array() += d_product.array() * left.array();
  }
};

}  // namespace

WEFT_NODE(Multiply, "core.multiply");
