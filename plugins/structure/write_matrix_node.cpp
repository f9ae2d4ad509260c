#include <weft/node.hpp>
#include <weft/support/plot.hpp>
#include <weft/support/sparse_rows.hpp>
#include <weft/support/strings.hpp>

namespace structure {
namespace {

/// The coordinate format of Matrix Market, which counts from 1.
std::string matrix_market(const weft::SparseRows& matrix, std::span<const std::int32_t> row_of) {
  std::string text = weft::text("%%MatrixMarket matrix coordinate real general\n", matrix.rows(), ' ', matrix.width,
                                ' ', row_of.size(), '\n');
  for (std::size_t entry = 0; entry < row_of.size(); ++entry) {
    text.append(std::to_string(row_of[entry] + 1)).append(1, ' ').append(std::to_string(matrix.columns[entry] + 1));
    text.append(1, ' ').append(weft::exact_number(matrix.values[entry])).append(1, '\n');
  }
  return text;
}

struct WriteMatrix {
  static void declare(weft::Declaration& node) {
    node.summary("Writes the matrix of a grid, chain or graph in the Matrix Market format, and plots it.");
    node.input("matrix", weft::SparseRows::record).about("The output \"matrix\" of a node that has \"matrix\": true.");
    node.text("file", "The file's name in the run's folder.").by_default("matrix.mtx");
    node.flag("plot", "Shows the matrix in the report.").by_default(true);
    node.writer();
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 2]},
                     "chain": {"type": "structure.chain", "in": "x", "variant": "exponential", "matrix": true},
                     "write": {"type": "structure.write_matrix", "in": "chain.matrix"}})");
  }

  explicit WriteMatrix(const weft::Parameters& parameters)
      : file(parameters.text("file")), plotted(parameters.flag("plot")) {}

  static void shapes(weft::Shapes& shapes) {
    if (weft::SparseRows::of(shapes.input(0)).rows() > 0) return;
    throw weft::InputError("the matrix is empty; give the node \"", shapes.input(0).value().origin,
                           "\" the parameter \"matrix\": true");
  }

  void forward(const weft::Call& call, weft::In input) const {
    const auto matrix = weft::SparseRows::of(input);
    std::vector<std::int32_t> row_of;
    for (std::int32_t row = 0; row < matrix.rows(); ++row) row_of.resize(matrix.starts[row + 1], row);
    call.write_file(file, matrix_market(matrix, row_of));
    if (!plotted) return;
    weft::plot::Chart chart({.title = weft::text(matrix.rows(), " x ", matrix.width, ", ", row_of.size(), " entries"),
                             .x_label = "output",
                             .y_label = "input"});
    chart.sparse_matrix(row_of, matrix.columns, matrix.values, matrix.rows(), matrix.width);
    call.figure(weft::text("The matrix of \"", input.value().origin, '"'), chart.svg());
  }

  std::string file;
  bool plotted;
};

}  // namespace

WEFT_NODE(WriteMatrix, "structure.write_matrix");

}  // namespace structure
