#include <weft/node.hpp>
#include <weft/support/csv_writer.hpp>

#include "complex/complex.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

/// A Matrix Market file with a column for each simplex, which has these signs in the rows of its faces.
template <std::size_t count>
std::string matrix_market(Index rows, std::span<const std::array<Id, count>> columns,
                          const std::array<double, count>& signs) {
  std::ostringstream file;
  file << "%%MatrixMarket matrix coordinate integer general\n";
  file << rows << ' ' << columns.size() << ' ' << count * columns.size() << '\n';
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t face = 0; face < count; ++face) {
      file << columns[column][face] + 1 << ' ' << column + 1 << (signs[face] > 0 ? " 1\n" : " -1\n");
    }
  }
  return std::move(file).str();
}

template <class Simplex>
std::string by_names(const Complex& complex, std::span<const Simplex> simplices,
                     const std::vector<std::string>& header) {
  weft::CsvWriter table(header);
  for (const Simplex& simplex : simplices) {
    for (const Id vertex : simplex) table.text(complex.name(vertex));
    table.end_row();
  }
  return table.bytes();
}

std::string vertex_table(const Complex& complex) {
  std::vector<std::string> header{"id", complex.geographic ? "lon" : "x", complex.geographic ? "lat" : "y", "z"};
  header.resize(1 + complex.dimensions);
  weft::CsvWriter table(header);
  for (Id vertex = 0; vertex < complex.vertex_count(); ++vertex) {
    table.text(complex.name(vertex));
    for (Index axis = 0; axis < complex.dimensions; ++axis) table.number(complex.coordinate(vertex, axis));
    table.end_row();
  }
  return table.bytes();
}

struct WriteComplex {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Writes the boundary matrices as B1.mtx and B2.mtx (Matrix Market), and their rows and columns by name as "
        "vertices.csv, edges.csv and triangles.csv, which simplicial.complex reads back.");
    node.input("complex", complex_record);
    node.text("prefix", "Put before each file's name.").by_default("");
    node.writer();
    node.example(EXAMPLE_COMPLEX R"( "files": {"type": "simplicial.write_complex", "in": "complex"}})", 30);
  }

  explicit WriteComplex(const weft::Parameters& parameters) : prefix(parameters.text("prefix")) {}

  void forward(const weft::Call& call, weft::In record) const {
    const Complex complex(record);
    call.write_file(prefix + "B1.mtx", matrix_market(complex.vertex_count(), complex.edges, {-1, 1}));
    call.write_file(prefix + "B2.mtx", matrix_market(std::ssize(complex.edges), complex.sides, side_signs));
    call.write_file(prefix + "vertices.csv", vertex_table(complex));
    call.write_file(prefix + "edges.csv", by_names(complex, complex.edges, {"source", "target"}));
    call.write_file(prefix + "triangles.csv", by_names(complex, complex.triangles, {"a", "b", "c"}));
  }

  std::string prefix;
};

}  // namespace

WEFT_NODE(WriteComplex, "simplicial.write_complex");

}  // namespace simplicial
