#include <algorithm>
#include <bit>

#include "geometry/surface.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace curves;
using weft::parse_mesh;

namespace {

template <class T>
std::string bytes_of(T value, bool big_endian) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (big_endian) std::ranges::reverse(bytes);
  return {bytes.begin(), bytes.end()};
}

const std::string ply_elements =
    "element vertex 4\nproperty short x\nproperty double y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
const std::vector<Vertex> square{{0, 0, 0}, {-2, 0, 0}, {-2, 2, 0}, {0, 2, 0}};

std::string binary_ply(bool big) {
  std::string bytes = std::string("ply\nformat binary_") + (big ? "big" : "little") + "_endian 1.0\n" + ply_elements;
  for (const auto& [x, y, z] : square)
    bytes += bytes_of(static_cast<std::int16_t>(x), big) + bytes_of(y, big) + bytes_of(static_cast<float>(z), big);
  return bytes + '\4' + bytes_of(0, big) + bytes_of(1, big) + bytes_of(2, big) + bytes_of(3, big);
}

std::string binary_stl() {
  std::string bytes = "solid" + std::string(75, ' ') + bytes_of(2, false);
  for (const auto& corners : {std::array{0, 0, 1, 2}, {0, 0, 2, 3}}) {
    for (const int corner : corners) {
      for (const double coordinate : square[corner]) bytes += bytes_of(static_cast<float>(coordinate), false);
    }
    bytes += std::string(2, '\0');
  }
  return bytes;
}

}  // namespace

TEST_CASE("every mesh format gives the same two triangles") {
  const std::string points = "0 0 0\n-2 0 0\n-2 2 0\n0 2 0\n";
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.obj", "# square\r\nv 0 0 0\r\nv -2 0 0\r\nvt 0 0\r\nv -2 2 0\r\nv 0 2 0 1 1 1\r\nf 1/1/1 2//1 -2 -1/1\r\n"},
      {"a.OFF", "OFF4 1 0\n" + points + "4 0 1 2 3 255 0 0\n"},
      {"a.off", "COFF\n# counts\n\n4 1 0\n" + points + "4 0 1 2 3"},
      {"a.ply", "ply\nformat ascii 1.0\n" + ply_elements + points + "4 0 1 2 3\n"},
      {"a.ply", binary_ply(false)},
      {"a.ply", binary_ply(true)},
      {"a.stl", binary_stl()},
      {"a.stl",
       "solid\nouter loop\nvertex 0 0 0\nvertex -2 0 0\nvertex -2 2 0\nendloop\n"
       "outer loop\nvertex -0 0 0\nvertex -2 2 0\nvertex 0 2 0\nendloop\nendsolid\n"}};
  for (const auto& [name, bytes] : files) {
    CAPTURE(name);
    const weft::Mesh mesh = parse_mesh(bytes, name);
    CHECK(mesh.vertices == square);
    CHECK(mesh.triangles == decltype(mesh.triangles){{0, 1, 2}, {0, 2, 3}});
  }
}

TEST_CASE("a damaged mesh is refused with its place and cause") {
  CHECK_THROWS_WITH(parse_mesh("OFF\n2000000000 1 0\n", "a.off"),
                    Says("a.off:2: the header promises 2000000000 vertices"));
  CHECK_THROWS_WITH(parse_mesh("v 0 0 0\nf 1 2 3\n", "a.obj"), Says("a.obj:2: a face names a vertex"));
  CHECK_THROWS_WITH(parse_mesh("v 0 nan 0\n", "a.obj"), Says("a.obj:1: a vertex has a coordinate"));
  CHECK_THROWS_WITH(parse_mesh("v 0 0 0\n", "a.obj"), Says("no faces"));
  CHECK_THROWS_WITH(parse_mesh(binary_stl().substr(0, 150), "a.stl"), Says("ends before"));
  CHECK_THROWS_WITH(parse_mesh(binary_ply(true).substr(0, binary_ply(true).size() - 1), "a.ply"), Says("ends before"));
}

TEST_CASE("a mesh that is no sphere is told from one that is") {
  weft::Mesh mesh = icosphere(3);
  CHECK_FALSE(difference_from_sphere(mesh));
  CHECK(enclosed_volume(mesh) == Approx(4.18879).epsilon(0.01));
  mesh.triangles.pop_back();
  CHECK(difference_from_sphere(mesh) == "it is open, with 1 boundary loop");
  weft::Mesh torus;
  for (int cell = 0; cell < 16; ++cell) {
    const auto at = [&](int rows, int columns) { return (cell / 4 + rows) % 4 * 4 + (cell + columns) % 4; };
    torus.vertices.push_back({1.0 * cell, 0, 0});
    torus.triangles.insert(torus.triangles.end(), {{cell, at(0, 1), at(1, 1)}, {cell, at(1, 1), at(1, 0)}});
  }
  CHECK(difference_from_sphere(torus) == "it has 1 handle");
}

TEST_CASE("real meshes have their known sizes and topology") {
  const auto folder = weft::testing::shared_data("meshes");
  if (!folder) return;
  for (const auto& [name, vertices, faces, area] :
       std::initializer_list<std::tuple<const char*, std::size_t, std::size_t, double>>{
           {"bunny.off", 3485, 6966, 0.0582129},
           {"spot.obj", 2930, 5856, 5.70952},
           {"bottle.ply", 502, 1000, 0.0447223},
           {"bottle_ascii.ply", 502, 1000, 0.0447223},
           {"xyz_cube.stl", 132, 260, 2499.02},
           {"halftunnel_open.off", 831, 1568, 153.372}}) {
    CAPTURE(name);
    const weft::Mesh mesh = weft::read_mesh(*folder / name);
    CHECK(mesh.vertices.size() == vertices);
    CHECK(mesh.triangles.size() == faces);
    CHECK(surface_area(mesh) == Approx(area).epsilon(1e-5));
    CHECK(difference_from_sphere(mesh).value_or("") == (vertices == 831 ? "it is open, with 3 boundary loops" : ""));
  }
}
