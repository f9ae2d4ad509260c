#include "complex/complex.hpp"

#include <weft/records.hpp>

#include <bit>

namespace simplicial {
namespace {

namespace field {
enum { edges, triangles, sides, starts, neighbors, incident, coordinates, geographic, fingerprint, names, name_ends };
}

/// Sorts lexicographically and drops repeats. Grouping by the first vertex leaves only short runs to sort.
template <class Simplex>
std::vector<Simplex> sorted_set(const std::vector<Simplex>& simplices, Index vertex_count) {
  const Groups by_first(vertex_count, std::ssize(simplices), [&](Id index) { return simplices[index][0]; });
  std::vector<Simplex> sorted;
  for (Index vertex = 0; vertex < vertex_count; ++vertex) {
    const Index run = std::ssize(sorted);
    for (const Id index : by_first[vertex]) sorted.push_back(simplices[index]);
    std::sort(sorted.begin() + run, sorted.end());
    sorted.erase(std::unique(sorted.begin() + run, sorted.end()), sorted.end());
  }
  return sorted;
}

void close_under_faces(Simplices& simplices) {
  for (Edge& edge : simplices.edges) std::ranges::sort(edge);
  for (Triangle& triangle : simplices.triangles) {
    std::ranges::sort(triangle);
    const auto [a, b, c] = triangle;
    simplices.edges.insert(simplices.edges.end(), {{a, b}, {a, c}, {b, c}});
  }
  std::erase_if(simplices.edges, [](const Edge& edge) { return edge[0] == edge[1]; });
  std::erase_if(simplices.triangles, [](const Triangle& abc) { return abc[0] == abc[1] || abc[1] == abc[2]; });
  simplices.edges = sorted_set(simplices.edges, simplices.vertex_count);
  simplices.triangles = sorted_set(simplices.triangles, simplices.vertex_count);
}

}  // namespace

Id make_complex(weft::Make record, Simplices simplices) {
  close_under_faces(simplices);
  const std::vector<Edge>& edges = simplices.edges;
  // The order of the edges puts each vertex's neighbors in ascending order.
  const Groups ends(simplices.vertex_count, 2 * std::ssize(edges), [&](Id end) { return edges[end / 2][end % 2]; });
  std::vector<Id> neighbors, incident;
  for (const Id end : ends.members) {
    neighbors.push_back(edges[end / 2][1 - end % 2]);
    incident.push_back(end / 2);
  }
  const auto edge = [&](Id from, Id to) {
    const auto first = neighbors.begin();
    return incident[std::lower_bound(first + ends.starts[from], first + ends.starts[from + 1], to) - first];
  };
  std::vector<Sides> sides;
  sides.reserve(simplices.triangles.size());
  for (const auto [a, b, c] : simplices.triangles) sides.push_back({edge(a, b), edge(a, c), edge(b, c)});

  make_rows(record, "edges", edges);
  make_rows(record, "triangles", simplices.triangles);
  make_rows(record, "sides", sides);
  record.copy_field("neighbor_starts", ends.starts);
  record.copy_field("neighbors", neighbors);
  record.copy_field("incident", incident);
  const Index dimensions = std::ssize(simplices.coordinates) / std::max<Index>(simplices.vertex_count, 1);
  std::ranges::copy(simplices.coordinates,
                    record.field<double>("coordinates", {simplices.vertex_count, dimensions}).begin());
  record.field<Id>("geographic", {1})[0] = simplices.geographic ? 1 : 0;
  std::uint64_t hash = simplices.vertex_count;
  for (const Edge& one : edges) hash = weft::Random::mix(hash + std::bit_cast<std::uint64_t>(one));
  record.field<Id>("fingerprint", {1})[0] = static_cast<Id>(hash);
  weft::make_texts(record, "names", simplices.names);
  return static_cast<Id>(hash);
}

Complex::Complex(weft::ConstView record)
    : edges(rows_of<Edge>(record.field(field::edges))),
      triangles(rows_of<Triangle>(record.field(field::triangles))),
      sides(rows_of<Sides>(record.field(field::sides))),
      dimensions(record.field(field::coordinates).extent(1)),
      geographic(record.field(field::geographic).scalar<Id>() != 0),
      fingerprint(record.field(field::fingerprint).scalar<Id>()),
      starts_(record.field(field::starts).span<Id>()),
      neighbors_(record.field(field::neighbors).span<Id>()),
      incident_(record.field(field::incident).span<Id>()),
      name_ends_(record.field(field::name_ends).span<Id>()),
      coordinates_(record.field(field::coordinates).span<double>()),
      names_(record.field(field::names).text()) {}

Id Complex::slot(Id vertex, Id other) const {
  const std::span<const Id> around = neighbors(vertex);
  const auto found = std::ranges::lower_bound(around, other);
  return found != around.end() && *found == other ? static_cast<Id>(found - around.begin()) : -1;
}

Id Complex::edge_between(Id from, Id to) const {
  const Id place = slot(from, to);
  return place < 0 ? -1 : incident(from)[place];
}

Groups Complex::cofaces() const {
  return {std::ssize(edges), 3 * std::ssize(sides), [&](Id side) { return sides[side / 3][side % 3]; }};
}

std::string Complex::name(Id vertex) const {
  if (name_ends_.empty()) return std::to_string(vertex);
  const Id begin = vertex > 0 ? name_ends_[vertex - 1] : 0;
  return std::string(names_.substr(begin, name_ends_[vertex] - begin));
}

Eigen::Vector3d Complex::position(Id vertex) const {
  if (geographic) return on_sphere(coordinate(vertex, 0), coordinate(vertex, 1));
  Eigen::Vector3d point = Eigen::Vector3d::Zero();
  for (Index axis = 0; axis < dimensions; ++axis) point[axis] = coordinate(vertex, axis);
  return point;
}

Eigen::Vector3d on_sphere(double longitude, double latitude) {
  const double east = longitude * std::numbers::pi / 180;
  const double north = latitude * std::numbers::pi / 180;
  return {std::cos(north) * std::cos(east), std::cos(north) * std::sin(east), std::sin(north)};
}

}  // namespace simplicial
