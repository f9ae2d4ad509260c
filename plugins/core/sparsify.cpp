#include <weft/node.hpp>
#include <weft/support/sparse_rows.hpp>

namespace {

struct Sparsify {
  static void declare(weft::Declaration& node) {
    node.summary("The entries of a constant matrix that are not 0, for core.linear to multiply quickly.");
    node.input("x", weft::f32, {"rows", "columns"});
    node.output("sparse", weft::SparseRows::record);
    node.constant();
    node.example(
        R"({"x": {"type": "core.random", "shape": ["$n", 16]}, "sparse": {"type": "core.sparsify", "in": "x"}})");
  }

  static void forward(weft::In x, weft::Make sparse) {
    if (x.size() > INT32_MAX) throw weft::InputError(x.description(), ": more than ", INT32_MAX, " elements");
    const auto dense = x.matrix();
    weft::SparseBuilder builder{static_cast<std::int32_t>(dense.cols())};
    for (weft::Index row = 0; row < dense.rows(); ++row) {
      for (weft::Index column = 0; column < dense.cols(); ++column) {
        if (dense(row, column) != 0) builder.add(column, dense(row, column));
      }
      builder.end_row();
    }
    builder.rows().make(sparse);
  }
};

}  // namespace

WEFT_NODE(Sparsify, "core.sparsify");
