#include <weft/node.hpp>
#include <weft/support/sparse_rows.hpp>

namespace {

struct Densify {
  static void declare(weft::Declaration& node) {
    node.summary("A sparse matrix written out. The engine inserts this wherever a node needs a tensor.");
    node.input("sparse", weft::SparseRows::record);
    node.output("dense", weft::f32);
    node.converts(weft::SparseRows::record);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]}, "sparse": {"type": "core.sparsify", "in": "x"},
                     "dense": {"type": "core.densify", "in": "sparse"}})");
  }

  static void shapes(weft::Shapes& shapes) {
    const auto sparse = weft::SparseRows::of(shapes.input(0));
    shapes.plan().items = sparse.rows();
    shapes.output(0, weft::f32, {sparse.rows(), sparse.width}, 0);
  }

  static void forward(const weft::Call& call, weft::In x, weft::Out dense) {
    const auto sparse = weft::SparseRows::of(x);
    const auto starts = sparse.starts.subspan(call.first_item());
    auto matrix = dense.matrix();
    matrix.setZero();
    for (weft::Index row = 0; row < matrix.rows(); ++row) {
      for (weft::Index entry = starts[row]; entry < starts[row + 1]; ++entry) {
        matrix(row, sparse.columns[entry]) += sparse.values[entry];
      }
    }
  }
};

}  // namespace

WEFT_NODE(Densify, "core.densify");
