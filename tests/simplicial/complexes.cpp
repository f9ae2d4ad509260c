#include <cmath>
#include <numeric>
#include <random>

#include "tests/simplicial/cases.hpp"
#include "tests/support/command.hpp"

using namespace weft::testing;
using Numbers = std::vector<double>;

namespace {

Tensor identity(std::int64_t size) {
  Tensor matrix{{size, size}, Numbers(size * size)};
  for (std::int64_t row = 0; row < size; ++row) matrix.data[row * size + row] = 1;
  return matrix;
}

Json from_source(const std::filesystem::path& source) {
  return {{"complex", node("complex", {}, {{"source", source.string()}})}};
}

double largest(const Tensor& tensor) {
  return std::accumulate(tensor.data.begin(), tensor.data.end(), 0.0,
                         [](double most, double value) { return std::max(most, std::abs(value)); });
}

/// A square of triangles whose opposite sides are glued, one pair with a twist for a Klein bottle.
Lists closed_surface(int side, bool twisted) {
  const auto at = [&](int row, int column) {
    return row % side * side + (twisted && row == side ? side - column % side : column) % side;
  };
  Lists triangles;
  for (int cell = 0; cell < side * side; ++cell) {
    const int row = cell / side;
    const int column = cell % side;
    triangles.push_back({at(row, column), at(row + 1, column), at(row + 1, column + 1)});
    triangles.push_back({at(row, column), at(row, column + 1), at(row + 1, column + 1)});
  }
  return triangles;
}

int rank_of(Tensor matrix) {
  const std::int64_t columns = matrix.shape[1];
  int rank = 0;
  for (std::int64_t row = 0; row < matrix.shape[0]; ++row) {
    double* values = &matrix.data[row * columns];
    const auto pivot =
        std::max_element(values, values + columns, [](double a, double b) { return std::abs(a) < std::abs(b); }) -
        values;
    if (std::abs(values[pivot]) < 1e-9) continue;
    ++rank;
    for (double* other = values + columns; other != matrix.data.data() + matrix.data.size(); other += columns) {
      const double factor = other[pivot] / values[pivot];
      for (std::int64_t column = 0; column < columns; ++column) other[column] -= factor * values[column];
    }
  }
  return rank;
}

}  // namespace

TEST_CASE("Simplices and boundary operators and Laplacians match the reference") {
  for (const Case& one : cases("complex")) {
    INFO(one.name);
    Json nodes = with_complex(one);
    check_close(Probe(nodes).value("complex", "edges"), one.outputs.at("edges"));
    check_close(Probe(nodes).value("complex", "triangles"), one.outputs.at("triangles"));
    CHECK(betti_numbers(nodes) == one.outputs.at("betti").data);
    for (const std::string name : {"B1", "B2", "L0", "L1_down", "L1_up", "L1", "L2"}) {
      INFO(name);
      const Tensor& expected = one.outputs.at(name);
      if (expected.data.empty()) continue;
      nodes["columns"] = constant(identity(expected.shape[1]));
      nodes["matrix"] = name[0] == 'B' ? node("boundary", {"columns", "complex"}, {{"rank", name[1] - '0'}})
                                       : node("laplacian", {"columns", "complex"}, {{"matrix", name}});
      check_close(Probe(nodes).value("matrix"), expected);
    }
  }
}

TEST_CASE("Betti numbers of closed surfaces are those over the reals") {
  CHECK(betti_numbers(with_complex(closed_surface(6, false))) == Numbers{1, 2, 1});
  CHECK(betti_numbers(with_complex(closed_surface(6, true))) == Numbers{1, 1, 0});
}

TEST_CASE("On random complexes Betti numbers agree with dense ranks and the basis is harmonic") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    Lists simplices(14 + 6 * trial);
    for (std::vector<int>& simplex : simplices) {
      for (int corner = 0; corner < 3; ++corner) simplex.push_back(static_cast<int>(random() % 14));
    }
    Json nodes = with_complex(simplices);
    const std::int64_t triangles = Probe(nodes).value("complex", "triangles").shape[0];
    nodes["columns"] = constant(identity(triangles));
    nodes["B2"] = node("boundary", {"columns", "complex"}, {{"rank", 2}});
    nodes["B1B2"] = node("boundary", {"B2", "complex"});
    nodes["basis"] = node("harmonic_basis", {"complex"});
    Probe probe(nodes);
    const Numbers betti = betti_numbers(nodes);
    CHECK(largest(probe.value("B1B2")) == 0);
    CHECK(betti[2] == triangles - rank_of(probe.value("B2")));
    if (betti[1] == 0) continue;
    CHECK(rank_of(probe.value("basis")) == betti[1]);
    nodes["flows"] = constant(probe.value("basis").transposed());
    nodes["L1"] = node("laplacian", {"flows", "complex"});
    CHECK(largest(Probe(nodes).value("L1")) < 1e-5);
  }
}

TEST_CASE("The Hodge decomposition matches the reference") {
  for (const Case& one : cases("hodge")) {
    INFO(one.name);
    Json nodes = with_complex(one);
    nodes["flow"] = constant(one.inputs.at("flow"));
    nodes["hodge"] = node("hodge", {"flow", "complex"});
    Probe probe(nodes);
    Tensors seeds;
    for (const auto& [name, expected] : one.outputs) check_close(probe.value("hodge." + name), expected);
    for (const auto& [name, seed] : one.seed_gradient) seeds["hodge." + name] = seed;
    check_close(probe.gradients(seeds, {"flow"}).at("flow"), one.gradients.at("flow"));
  }
}

TEST_CASE("On a complex large enough to be factorised the harmonic part has no divergence or curl") {
  Json nodes{{"complex", node("delaunay", {}, {{"points", 4000}, {"holes", {0.5, 0.5, 0.2}}})}};
  nodes["flow"] = node("core.random", {}, {{"shape", {1, Probe(nodes).value("complex", "edges").shape[0], 1}}});
  nodes["hodge"] = node("hodge", {"flow", "complex"});
  nodes["L1"] = node("laplacian", {"hodge.harmonic", "complex"});
  Probe probe(nodes);
  CHECK(largest(probe.value("hodge.harmonic")) > 1e-4);
  CHECK(largest(probe.value("L1")) < 1e-6);
  const Numbers potential = probe.value("hodge.potential").data;
  CHECK(std::abs(std::accumulate(potential.begin(), potential.end(), 0.0)) < 1e-2);
}

TEST_CASE("The tutorial's points give the tutorial's complex") {
  const Case one = cases("synthetic_complex")[0];
  const Numbers& points = one.inputs.at("points").data;
  std::string table = "x,y\n";
  for (std::size_t index = 0; index < points.size(); ++index) table += Json(points[index]).dump() + ",\n"[index % 2];
  const TemporaryFolder folder;
  const Json nodes{{"complex", node("delaunay", {},
                                    {{"source", folder.write("points.csv", table).string()},
                                     {"holes", {0.3, 0.7, 0.15, 0.7, 0.3, 0.15}}})}};
  Probe probe(nodes);
  check_close(probe.value("complex", "coordinates"), one.outputs.at("coordinates"));
  check_close(probe.value("complex", "triangles"), one.outputs.at("triangles"));
  CHECK(betti_numbers(nodes) == one.outputs.at("betti").data);
}

TEST_CASE("Lists may have any names and repeated or reversed or looping edges") {
  const TemporaryFolder folder;
  Probe towns(
      from_source(folder.write("roads.csv", "From;To;Weight\nUlm;Bonn;2,5\nBonn;Ulm;1\nKiel;Kiel;1\nUlm;Jena;3\n")));
  CHECK(names_in(towns, "complex") == std::vector<std::string>{"Bonn", "Jena", "Kiel", "Ulm"});
  CHECK(towns.value("complex", "edges").data == Numbers{0, 3, 1, 3});

  Probe gappy(from_source(folder.write("simplices.txt", "10 9 100\n100 7.0\n7 09\n")));
  CHECK(names_in(gappy, "complex") == std::vector<std::string>{"7.0", "9", "10", "100"});
  CHECK(gappy.value("complex", "triangles").data == Numbers{1, 2, 3});

  folder.write("letters/edges.txt", "a b\nb c\nc a\nx y\n");
  CHECK(betti_numbers(from_source(folder / "letters")) == Numbers{2, 1, 0});
  CHECK(betti_numbers(from_source(folder.write("ring.txt", "x y\ny z\nz x\n"))) == Numbers{1, 1, 0});
  CHECK(betti_numbers(from_source(folder.write("mixed.txt", "p\nq r\nr s t\ns t u\nt u w\n"))) == Numbers{2, 0, 0});
  CHECK(betti_numbers(from_source(folder.write("triangles.csv", "a,b,c,Remarks\np,q,r,new\n"))) == Numbers{1, 0, 0});
  CHECK(betti_numbers(from_source(folder.write("edges.txt", "1 2 5\n2 3 5\n3 1 7\n"))) == Numbers{1, 1, 0});
  CHECK(betti_numbers(from_source(folder.write("square.csv", "x,y\n0,0\n1,0\n0,1\n1,1\n"))) == Numbers{1, 0, 0});
}

TEST_CASE("A bad list is refused with its line and the cause") {
  const TemporaryFolder folder;
  const auto read = [](const std::filesystem::path& source) { Probe(from_source(source)).value("complex", "edges"); };
  CHECK_THROWS_WITH(read(folder.write("solid.txt", "0 1 2\n0 1 2 3\n")), Says("solid.txt:2: a simplex has at most 3"));
  CHECK_THROWS_WITH(read(folder.write("graph.txt", "0 1 0.5\n")), Says("source,target,weight"));
  CHECK_THROWS_WITH(read(folder.write("line.csv", "x,y\n0,0\n1,1\n2,2\n3,3\n")), Says("not on one line"));
  folder.write("lists/vertices.csv", "id,x,y\np,0,0\nq,1,0\n");
  folder.write("lists/edges.csv", "source,target\np,q\nq,r\n");
  CHECK_THROWS_WITH(read(folder / "lists"), Says("edges.csv:3: the vertex \"r\" is not in"));
}

TEST_CASE("Real complexes and meshes have their known Betti numbers") {
  const auto data = shared_data("");
  if (!data) return;
  CHECK(betti_numbers(from_source(*data / "ocean_drifters")) == Numbers{1, 2, 0});
  CHECK(betti_numbers(from_source(*data / "meshes/bunny.off")) == Numbers{1, 0, 1});
  CHECK(betti_numbers(from_source(*data / "meshes/halftunnel_open.off")) == Numbers{1, 2, 0});
  CHECK(betti_numbers(from_source(*data / "cora/edges.txt")) == Numbers{78, 5278 - 2708 + 78, 0});
}

TEST_CASE("Vertices that differ only in letter case get a warning") {
  const TemporaryFolder folder;
  folder.write("p.json", R"({"weft": 1, "stages": [{"run": ["write"]}], "nodes": {
    "complex": {"type": "simplicial.complex", "simplices": ["Oslo Alta", "Alta OSLO"]},
    "write": {"type": "simplicial.write_complex", "in": "complex"}}})");
  CHECK_THAT(run_weft({"check", folder / "p.json"}).err, Says("letter case") && Says("two vertices"));
}
