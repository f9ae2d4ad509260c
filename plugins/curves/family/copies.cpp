#include <weft/node.hpp>

namespace {

struct Copies {
  static void declare(weft::Declaration& node) {
    node.summary("One copy of a circle or sphere for each latent code.");
    node.input("points", weft::f32, {"dimensions", "count"});
    node.input("codes", weft::f32, {"shapes", "size"}).about("Only their count matters.");
    node.output("copies", weft::f32, {"shapes", "dimensions", "count"});
    node.independent_along("shapes");
    node.example(
        R"({"x": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1}, "codes": {"type": "core.random", "shape": [3, 4]},
                     "copies": {"type": "curves.copies", "in": ["x", "codes"]}})");
  }

  static void forward(weft::In points, weft::Out copies) {
    for (weft::Index shape = 0; shape < copies.extent(0); ++shape) copies.row(shape) = points.array();
  }

  static void backward(weft::InGrad d_copies, weft::OutGrad d_points) {
    for (weft::Index shape = 0; shape < d_copies.extent(0) && d_points; ++shape)
      d_points.array() += d_copies.row(shape);
  }
};

}  // namespace

WEFT_NODE(Copies, "curves.copies");
