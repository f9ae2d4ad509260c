// A simplicial complex of vertices, edges and triangles. Each simplex is oriented by its ascending vertices, and edges
// and triangles are in lexicographic order.
#pragma once

#include <weft/call.hpp>

#include <string>

#include "complex/groups.hpp"

namespace simplicial {

inline constexpr const char* complex_record = "simplicial.complex";

/// Tail and head: the rows in which its column of B1 has -1 and +1.
using Edge = std::array<Id, 2>;
using Triangle = std::array<Id, 3>;
/// The edges ab, ac and bc of a triangle abc: the rows in which its column of B2 has +1, -1 and +1.
using Sides = std::array<Id, 3>;
inline constexpr std::array side_signs{1.0, -1.0, 1.0};
/// How many vertices, edges and triangles, indexed by rank.
using Counts = std::array<Id, 3>;

/// What a complex is made from. Simplices come in any order and orientation, may repeat, and imply their faces.
struct Simplices {
  Index vertex_count = 0;
  std::vector<Edge> edges;
  std::vector<Triangle> triangles;
  /// One for each vertex, or none if the vertices are called by their numbers.
  std::vector<std::string> names;
  /// No, two or three numbers for each vertex.
  std::vector<double> coordinates;
  /// The coordinates are longitude and latitude in degrees.
  bool geographic = false;
};

/// Self-loops are dropped, and a triangle with a repeated vertex is an edge. Returns the complex's fingerprint.
Id make_complex(weft::Make record, Simplices simplices);

/// A view of a complex's record.
class Complex {
 public:
  explicit Complex(weft::ConstView record);

  Id vertex_count() const { return static_cast<Id>(starts_.size()) - 1; }
  Counts counts() const { return {vertex_count(), static_cast<Id>(edges.size()), static_cast<Id>(triangles.size())}; }
  Id degree(Id vertex) const { return starts_[vertex + 1] - starts_[vertex]; }
  /// In ascending order.
  std::span<const Id> neighbors(Id vertex) const { return neighbors_.subspan(starts_[vertex], degree(vertex)); }
  /// The edge to each of the neighbors.
  std::span<const Id> incident(Id vertex) const { return incident_.subspan(starts_[vertex], degree(vertex)); }
  /// The place of `other` among the neighbors of `vertex`, or -1.
  Id slot(Id vertex, Id other) const;
  /// -1 if there is none.
  Id edge_between(Id from, Id to) const;
  /// For each edge, the sides that it forms, as 3 * triangle + side.
  Groups cofaces() const;

  std::string name(Id vertex) const;
  bool has_coordinates() const { return dimensions > 0; }
  double coordinate(Id vertex, Index axis) const { return coordinates_[vertex * dimensions + axis]; }
  /// In space, so that differences are directions; geographic vertices lie on the unit sphere.
  Eigen::Vector3d position(Id vertex) const;

  std::span<const Edge> edges;
  std::span<const Triangle> triangles;
  std::span<const Sides> sides;
  Index dimensions;
  bool geographic;
  /// A hash of the edges, by which walks know their complex.
  Id fingerprint;

 private:
  std::span<const Id> starts_, neighbors_, incident_, name_ends_;
  std::span<const double> coordinates_;
  std::string_view names_;
};

/// The point of the unit sphere at a longitude and latitude in degrees.
Eigen::Vector3d on_sphere(double longitude, double latitude);

}  // namespace simplicial
