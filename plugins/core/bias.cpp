#include <weft/node.hpp>

#include "rows.hpp"

namespace {

struct Bias {
  static void declare(weft::Declaration& node) {
    node.summary("Adds a trained row to the last axis, as a graph convolution does after it has mixed the nodes.");
    node.input("x", weft::f32, {"...", "features"});
    node.weight("b", {"features"});
    node.output("y", weft::f32);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]}, "shifted": {"type": "core.bias", "in": "x"}})");
  }

  static void shapes(weft::Shapes& shapes) {
    shapes.output(0, weft::f32, shapes.input(0).shape(), core::split_rows(shapes));
  }

  static void forward(weft::In x, weft::Weight bias, weft::Out y) {
    const float *from = x.data(), *row = bias.data();
    float* to = y.data();
    const weft::Index size = x.size(), columns = bias.size();
    weft::simd::for_each_block(columns, [=]<class Block>(weft::Index column, weft::Index tail) {
      const Block shift = Block::at(row + column, tail);
      for (weft::Index at = column; at < size; at += columns) {
        Block sum = Block::at(from + at, tail);
        sum.add(shift);
        sum.store_to(to + at, tail);
      }
    });
  }

  static void backward(weft::InGrad d_y, weft::OutGrad d_x, weft::WeightGrad d_bias) {
    if (d_x) d_x.array() += d_y.array();
    if (d_bias) core::add_rows(d_y.data(), d_y.size() / d_bias.size(), d_bias.size(), d_bias.data());
  }
};

}  // namespace

WEFT_NODE(Bias, "core.bias");
