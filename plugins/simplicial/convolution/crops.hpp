// The part of a complex that a prediction depends on. Level 0 of the crop around a vertex holds the edges at its
// neighbors, which are all that the readout sees, and each further level adds the edges that touch the one before.
#pragma once

#include "convolution/operators.hpp"
#include "walks/samples.hpp"

namespace simplicial {

inline constexpr const char* crops_record = "simplicial.crops";

/// Samples that stand at one vertex share a crop. In a crop that vertex is number 0, and its neighbors follow in
/// order. Edges keep the orientation that they have in the complex.
void make_crops(weft::Make record, const Complex& complex, const Samples& samples, int hops);

/// A view of that record.
class Crops {
 public:
  explicit Crops(weft::ConstView record);

  LocalComplex around(Id sample) const;
  /// The steps of the sample's walk within its crop: e + 1 along the edge e, and -(e + 1) against it.
  std::span<const Id> steps(Id sample) const;
  /// The mean number of edges at a level, over the samples.
  double mean_edges(int level) const;
  /// The largest count of any rank in any crop.
  Id most_simplices(int level) const;

  /// For each level, the rows that a signal on it has in a batch: enough for every crop. They rise strictly, so a
  /// signal's shape tells its level, whatever nodes it has passed through.
  std::span<const Id> rows;

  struct Start {
    Id edge, triangle;
  };
  struct Placement {
    Id crop, first_step, last_step;
  };

 private:
  const Placement& placement(Id sample) const;

  std::span<const Edge> edges_;
  std::span<const Sides> sides_;
  std::span<const Counts> levels_;
  std::span<const Start> starts_;
  std::span<const Placement> placements_;
  std::span<const Id> steps_;
};

}  // namespace simplicial
