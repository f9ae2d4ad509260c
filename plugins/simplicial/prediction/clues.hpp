// What speaks for or against each candidate of a sample, as numbers for a small network to weigh. None depends on how
// vertices are numbered or edges oriented.
#pragma once

#include "walks/samples.hpp"

namespace simplicial {

/// One row for each candidate, within a wider table.
using ClueBlock = Eigen::Map<weft::Matrix<>, 0, Eigen::OuterStride<>>;

/// Directions between vertices; all are zero on a complex without coordinates.
class Compass {
 public:
  explicit Compass(const Complex& complex) {
    for (Id vertex = 0; vertex < complex.vertex_count(); ++vertex) positions_.push_back(complex.position(vertex));
  }

  Eigen::Vector3f direction(Id from, Id to) const {
    return (positions_[to] - positions_[from]).normalized().cast<float>();
  }
  double distance(Id from, Id to) const { return (positions_[to] - positions_[from]).norm(); }

 private:
  std::vector<Eigen::Vector3d> positions_;
};

inline constexpr Index shape_clue_count = 14;

/// From the walk itself: whether a step goes back, cuts a corner, or holds the course.
void add_shape_clues(const Complex& complex, const Compass& compass, std::span<const Id> past, ClueBlock clues);

/// From what other walks did at the same place.
class Precedents {
 public:
  static constexpr Index clue_count = 22;

  Precedents(const Complex& complex, const Compass& compass, const Samples& known);

  /// The sample's own walk is left out, so the clues of a training sample are as uncertain as those of a new one.
  void add_clues(std::span<const Id> past, Id walk, ClueBlock clues) const;

 private:
  /// Calls `body(place, its walk, weight)` for the places where other walks visit a vertex, or for an even choice of
  /// about `most` of them.
  template <class Body>
  void for_each_visit(Id vertex, Id walk, Index most, const Body& body) const;

  void add_run_counts(std::span<const Id> past, Id walk, ClueBlock clues) const;
  void add_vertex_counts(Id current, Id walk, ClueBlock clues) const;
  void add_drift(std::span<const Id> past, Id walk, ClueBlock clues) const;

  const Complex& complex_;
  const Compass& compass_;
  Samples known_;
  Groups visits_;
  /// For each place: its known sample, and the direction of the step that leaves it.
  std::vector<Id> owners_;
  std::vector<Eigen::Vector3f> headings_;
};

}  // namespace simplicial
