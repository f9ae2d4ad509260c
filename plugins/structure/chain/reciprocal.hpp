// The reciprocal chain, in which every position reaches all others.
#pragma once

#include "../hops/propagation.hpp"

namespace structure {

/// One way it is (I - M)^-1, a running sum. Both ways it is M + ... + M^(length - 1) with its columns normalised.
std::unique_ptr<Propagation> reciprocal_chain(Index length, bool both_ways, Normalization normalization);

}  // namespace structure
