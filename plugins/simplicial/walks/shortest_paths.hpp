#pragma once

#include "complex/complex.hpp"

namespace simplicial {

/// Shortest paths by A* with landmarks (Goldberg and Harrelson, 2005): the distances from a few far-flung vertices
/// bound all others from below, so a search stays near its path even around holes.
class ShortestPaths {
 public:
  enum class Metric { length, hops };

  /// What one thread needs for one search after another.
  struct Search {
    std::vector<double> distance;
    std::vector<Id> previous, touched;
  };

  ShortestPaths(const Complex& complex, Metric metric, const weft::Call& call);

  /// Joins the stops in order, writing each once. Empty if two of them are not connected.
  std::vector<Id> through(std::span<const Id> stops, Search& search) const;

 private:
  static constexpr int landmark_count = 16;
  using Distances = Eigen::Array<float, landmark_count, 1>;

  /// Until it settles `goal`; with -1, over the whole component.
  void explore(Id from, Id goal, Search& search) const;

  const Complex& complex_;
  std::vector<double> lengths_;
  std::vector<Distances> to_landmarks_;
};

}  // namespace simplicial
