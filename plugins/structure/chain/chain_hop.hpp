#pragma once

#include "../hops/hop.hpp"

namespace structure {

/// Each position is linked to the next, and with `both_ways` also to the one before.
class ChainHop : public Hop {
 public:
  ChainHop(Index length, bool both_ways, double self, Normalization normalization);

  void step(bool adjoint, HopStep step, Operands operands, Index begin, Index end) const override;
  double nanoseconds_per_position(Index width) const override { return 0.15 * static_cast<double>(width); }
  std::vector<std::int32_t> targets(Index position) const override;

 private:
  bool both_ways_;
};

}  // namespace structure
