#include <weft/node.hpp>
#include <weft/support/sparse_rows.hpp>

#include "dropout_mask.hpp"

namespace {

struct SparseDropout {
  static void declare(weft::Declaration& node) {
    node.summary("Dropout on the entries of a sparse matrix, which stays sparse.");
    node.input("x", weft::SparseRows::record);
    core::DropoutMask::declare(node);
    node.output("y", weft::SparseRows::record);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]}, "sparse": {"type": "core.sparsify", "in": "x"},
                     "thinned": {"type": "core.sparse_dropout", "in": "sparse"},
                     "layer": {"type": "core.linear", "in": "thinned", "outputs": 8}})");
  }

  explicit SparseDropout(const weft::Parameters& parameters) : mask(parameters) {}

  static void shapes(weft::Shapes& shapes) {
    const auto x = weft::SparseRows::of(shapes.input(0));
    x.declare_pattern(shapes, 0);
    shapes.field(0, "values", weft::f32, {std::ssize(x.columns)});
  }

  void forward(const weft::Call& call, weft::In x, weft::Out y) const {
    const std::span<const float> values = weft::SparseRows::of(x).values;
    mask.apply<false>(call, 0, std::ssize(values), values.data(), y.field(weft::SparseRows::values_field).data());
  }

  core::DropoutMask mask;
};

}  // namespace

WEFT_NODE(SparseDropout, "core.sparse_dropout");
