// A record type with its conversion. A node that knows the record can work on the two factors; for any other, the
// engine inserts example.expand, and gradients flow back through it.
#include <weft/node.hpp>

namespace {

constexpr const char* factors_record = "example.factors";
enum Field { left, right };

struct Outer {
  static void declare(weft::Declaration& node) {
    node.summary("The outer product of two vectors, kept as its factors.");
    node.input("left", weft::f32, {"rows"});
    node.input("right", weft::f32, {"columns"});
    node.output("product", factors_record);
    node.example(R"({"u": {"type": "core.random", "shape": ["$n"]}, "v": {"type": "core.random", "shape": [3]},
                     "product": {"type": "example.outer", "in": ["u", "v"]}})");
  }

  static void shapes(weft::Shapes& shapes) {
    shapes.field(0, "left", weft::f32, {shapes.extent("rows")});
    shapes.field(0, "right", weft::f32, {shapes.extent("columns")});
  }

  static void forward(weft::In u, weft::In v, weft::Out product) {
    product.field(left).array() = u.array();
    product.field(right).array() = v.array();
  }

  static void backward(weft::InGrad d_product, weft::OutGrad d_u, weft::OutGrad d_v) {
    if (d_u) d_u.array() += d_product.field(left).array();
    if (d_v) d_v.array() += d_product.field(right).array();
  }
};

struct Expand {
  static void declare(weft::Declaration& node) {
    node.summary("An outer product written out as a matrix.");
    node.input("product", factors_record);
    node.output("matrix", weft::f32);
    node.converts(factors_record);
    node.example(R"({"u": {"type": "core.random", "shape": ["$n"]}, "v": {"type": "core.random", "shape": [3]},
                     "product": {"type": "example.outer", "in": ["u", "v"]},
                     "matrix": {"type": "example.expand", "in": "product"}})");
  }

  static void shapes(weft::Shapes& shapes) {
    shapes.output(0, weft::f32, {shapes.input(0).field(left).size(), shapes.input(0).field(right).size()}, 0);
  }

  static void forward(weft::In product, weft::Out matrix) {
    matrix.matrix() = product.field(left).matrix().transpose().lazyProduct(product.field(right).matrix());
  }

  static void backward(weft::In product, weft::InGrad d_matrix, weft::OutGrad d_product) {
    d_product.field(left).matrix() += product.field(right).matrix().lazyProduct(d_matrix.matrix().transpose());
    d_product.field(right).matrix() += product.field(left).matrix().lazyProduct(d_matrix.matrix());
  }
};

}  // namespace

WEFT_NODE(Outer, "example.outer");
WEFT_NODE(Expand, "example.expand");
