#include "geometry/surface.hpp"

#include <weft/error.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

namespace curves {
namespace {

using Triangle = std::array<std::int32_t, 3>;
using Edge = std::pair<std::int32_t, std::int32_t>;

Vertex mix(double first_share, const Vertex& first, double second_share, const Vertex& second) {
  Vertex sum{};
  for (int axis = 0; axis < 3; ++axis) sum[axis] = first_share * first[axis] + second_share * second[axis];
  return sum;
}

double dot(const Vertex& a, const Vertex& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// As long as the triangle's area.
Vertex normal(const weft::Mesh& mesh, const Triangle& triangle) {
  const Vertex a = mix(1, mesh.vertices[triangle[1]], -1, mesh.vertices[triangle[0]]);
  const Vertex b = mix(0.5, mesh.vertices[triangle[2]], -0.5, mesh.vertices[triangle[0]]);
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double area(const weft::Mesh& mesh, const Triangle& triangle) {
  const Vertex across = normal(mesh, triangle);
  return std::sqrt(dot(across, across));
}

/// The three edges of each triangle between the welded vertices, sorted.
std::vector<Edge> welded_edges(const weft::Mesh& mesh) {
  std::map<Vertex, std::int32_t> numbers;
  std::vector<std::int32_t> welded;
  for (const Vertex& vertex : mesh.vertices)
    welded.push_back(numbers.emplace(vertex, std::ssize(numbers)).first->second);
  std::vector<Edge> edges;
  for (const Triangle& triangle : mesh.triangles) {
    const std::int32_t a = welded[triangle[0]], b = welded[triangle[1]], c = welded[triangle[2]];
    if (a != b && b != c && a != c)
      edges.insert(edges.end(), {std::minmax(a, b), std::minmax(b, c), std::minmax(a, c)});
  }
  std::ranges::sort(edges);
  return edges;
}

/// How many vertices the edges use, and how many connected pieces they form.
std::pair<std::ptrdiff_t, std::ptrdiff_t> vertices_and_pieces(const std::vector<Edge>& edges, std::size_t bound) {
  std::vector<std::int32_t> parents(bound, -1);
  std::ptrdiff_t vertices = 0, joins = 0;
  const auto root = [&](std::int32_t vertex) {
    if (parents[vertex] < 0) parents[vertex] = vertex, ++vertices;
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& [from, to] : edges) {
    const std::int32_t first = root(from), second = root(to);
    joins += first != second ? 1 : 0;
    parents[first] = second;
  }
  return {vertices, vertices - joins};
}

std::string counted(std::ptrdiff_t count, const char* noun) {
  return weft::text(count, ' ', noun, count == 1 ? "" : "s");
}

/// Halves the points along their longest side until each part is one sample's, and takes the point nearest its mean.
void pick_evenly(std::span<Vertex> points, std::size_t count, std::vector<Vertex>& picked) {
  Vertex mean{}, spread{};
  // A few dozen points show which way is longest.
  const std::size_t stride = points.size() / 64 + 1, taken = (points.size() + stride - 1) / stride;
  for (std::size_t at = 0; at < points.size(); at += stride)
    mean = mix(1, mean, 1 / static_cast<double>(taken), points[at]);
  if (count == 1) {
    picked.push_back(*std::ranges::min_element(
        points, {}, [&](const Vertex& point) { return dot(mix(1, point, -1, mean), mix(1, point, -1, mean)); }));
    return;
  }
  for (std::size_t at = 0; at < points.size(); at += stride) {
    const Vertex offset = mix(1, points[at], -1, mean);
    for (int axis = 0; axis < 3; ++axis) spread[axis] += offset[axis] * offset[axis];
  }
  const auto axis = std::ranges::max_element(spread) - spread.begin();
  const std::size_t lower = points.size() / count * (count / 2);
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(lower), {},
                           [&](const Vertex& point) { return point[axis]; });
  pick_evenly(points.first(lower), count / 2, picked);
  pick_evenly(points.subspan(lower), count - count / 2, picked);
}

Vertex on_sphere(const Vertex& point) { return mix(1 / std::sqrt(dot(point, point)), point, 0, point); }

weft::Mesh icosahedron() {
  weft::Mesh mesh;
  for (int index = 0; index < 12; ++index) {
    Vertex corner{0, index % 2 == 0 ? 1.0 : -1.0, (index % 4 < 2 ? 1 : -1) * std::numbers::phi};
    std::ranges::rotate(corner, corner.begin() + index / 4);
    mesh.vertices.push_back(on_sphere(corner));
  }
  const auto joined = [&](int a, int b) { return dot(mesh.vertices[a], mesh.vertices[b]) > 0; };
  for (int code = 0; code < 12 * 12 * 12; ++code) {
    const int a = code / 144, b = code / 12 % 12, c = code % 12;
    if (a >= b || a >= c || b == c || !joined(a, b) || !joined(b, c) || !joined(a, c)) continue;
    if (dot(normal(mesh, {a, b, c}), mesh.vertices[a]) > 0) mesh.triangles.push_back({a, b, c});
  }
  return mesh;
}

}  // namespace

std::optional<std::string> difference_from_sphere(const weft::Mesh& mesh) {
  const std::vector<Edge> edges = welded_edges(mesh);
  std::vector<Edge> rim;
  std::ptrdiff_t distinct = 0, branching = 0;
  for (auto first = edges.begin(); first != edges.end(); ++distinct) {
    const auto last = std::find_if(first, edges.end(), [&](const Edge& edge) { return edge != *first; });
    if (last - first == 1) rim.push_back(*first);
    branching += last - first > 2 ? 1 : 0;
    first = last;
  }
  const auto [vertices, pieces] = vertices_and_pieces(edges, mesh.vertices.size());
  const std::ptrdiff_t euler = vertices - distinct + std::ssize(edges) / 3;
  if (pieces != 1) return "it is in " + counted(pieces, "piece");
  if (branching > 0) return "more than two faces meet at " + counted(branching, "edge");
  if (!rim.empty())
    return "it is open, with " + counted(vertices_and_pieces(rim, mesh.vertices.size()).second, "boundary loop");
  if (euler < 2 && euler % 2 == 0) return "it has " + counted(1 - euler / 2, "handle");
  if (euler != 2) return weft::text("its Euler characteristic is ", euler, ", not 2");
  return std::nullopt;
}

double surface_area(const weft::Mesh& mesh) {
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) sum += area(mesh, triangle);
  return sum;
}

double enclosed_volume(const weft::Mesh& mesh) {
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) {
    sum += dot(normal(mesh, triangle), mix(1, mesh.vertices[triangle[0]], -1, mesh.vertices[0])) / 3;
  }
  return sum;
}

std::vector<Vertex> even_samples(const weft::Mesh& mesh, std::size_t count, weft::Random random) {
  std::vector<Vertex> candidates(12 * count);
  const double step = surface_area(mesh) / static_cast<double>(candidates.size());
  std::size_t face = 0;
  double covered = area(mesh, mesh.triangles[0]);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const double place = (static_cast<double>(index) + random.uniform()) * step;
    while (covered < place && face + 1 < mesh.triangles.size()) covered += area(mesh, mesh.triangles[++face]);
    const auto [a, b, c] = mesh.triangles[face];
    const double outwards = std::sqrt(random.uniform()), across = random.uniform();
    candidates[index] =
        mix(1 - outwards, mesh.vertices[a], outwards, mix(1 - across, mesh.vertices[b], across, mesh.vertices[c]));
  }
  std::vector<Vertex> picked;
  pick_evenly(candidates, count, picked);
  return picked;
}

weft::Mesh icosphere(int subdivisions) {
  weft::Mesh mesh = icosahedron();
  for (int level = 0; level < subdivisions; ++level) {
    std::map<Edge, std::int32_t> middles;
    const auto middle = [&](std::int32_t a, std::int32_t b) {
      const auto [place, is_new] = middles.emplace(std::minmax(a, b), std::ssize(mesh.vertices));
      if (is_new) mesh.vertices.push_back(on_sphere(mix(1, mesh.vertices[a], 1, mesh.vertices[b])));
      return place->second;
    };
    std::vector<Triangle> quarters;
    for (const auto& [a, b, c] : mesh.triangles) {
      const std::int32_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
      quarters.insert(quarters.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
    }
    mesh.triangles = std::move(quarters);
  }
  return mesh;
}

}  // namespace curves
