#pragma once

#include "complex/complex.hpp"

namespace simplicial {

/// The first cohomology over the reals: the flows without curl, up to gradients.
///
/// A gradient makes any flow zero on a spanning forest. A triangle with two known sides then fixes its third. Where
/// none does, an edge becomes a free generator, and a triangle whose sides are all known is a relation among the
/// generators. On surfaces there are hardly more generators than holes, so this takes linear time.
class Cohomology {
 public:
  explicit Cohomology(const Complex& complex);

  /// The numbers of components, holes and cavities.
  Counts betti() const { return betti_; }

  /// One flow without curl for each of the first `count` holes, as rows, no combination of which is a gradient.
  weft::Matrix<double> cocycles(Index count) const;

 private:
  /// Generators in ascending order, with their factors.
  using Combination = std::vector<std::pair<Id, double>>;

  static void add(Combination& sum, double factor, const Combination& term);
  void relate(Combination relation);

  std::vector<Combination> on_edges_;
  /// For each generator, the relation that ends in it; empty if it is free.
  std::vector<Combination> relations_;
  Counts betti_{};
};

}  // namespace simplicial
