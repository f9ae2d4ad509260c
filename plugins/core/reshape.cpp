#include <weft/node.hpp>

#include <cstring>

#include "extents.hpp"

namespace {

struct Reshape {
  static void declare(weft::Declaration& node) {
    node.summary("The same elements in the same order, under another shape.");
    node.input("x", "tensor");
    node.numbers("shape", "The extents. 0 keeps that axis as it is, and one -1 takes what is left: [0, -1] flattens.")
        .range(-1, core::largest_extent);
    node.output("y", "tensor");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 4, 6]},
                     "flat": {"type": "core.reshape", "in": "x", "shape": [0, -1]}})");
  }

  static void shapes(weft::Shapes& shapes) {
    const weft::In x = shapes.input(0);
    const weft::Shape wanted = core::shape_parameter(shapes);
    if (std::ranges::count(wanted, -1) > 1) throw weft::ParameterError("shape", "only one extent may be -1");
    weft::Shape shape = wanted;
    double known = 1;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (shape[axis] == 0 && axis < x.rank()) shape[axis] = x.extent(axis);
      if (shape[axis] >= 0) known *= static_cast<double>(shape[axis]);
    }
    const bool may_fit = known > 0 && known <= static_cast<double>(x.size());
    for (int axis = 0; may_fit && axis < shape.rank(); ++axis) {
      if (shape[axis] < 0) shape[axis] = x.size() / static_cast<weft::Index>(known);
    }
    if (!may_fit || shape.size() != x.size()) {
      throw weft::ParameterError("shape", x.description(), ", whose ", x.size(), " elements do not fill ", wanted);
    }
    const bool keeps_items = shape.rank() > 0 && x.rank() > 0 && shape[0] == x.extent(0);
    if (keeps_items) shapes.split(0, 0);
    shapes.output(0, x.type(), shape, keeps_items ? 0 : -1);
  }

  static void forward(weft::In x, weft::Out y) {
    std::memcpy(y.value().data, x.value().data, x.size() * weft::element_bytes(x.type()));
  }

  static void backward(weft::InGrad d_y, weft::OutGrad d_x) { d_x.array() += d_y.array(); }
};

}  // namespace

WEFT_NODE(Reshape, "core.reshape");
