// Drawing programs often save one outline as many open strokes.
#pragma once

#include "formats/outline.hpp"

namespace curves {

/// Chains strokes whose ends meet up to rounding, in any order and direction.
std::vector<Candidate> joined_end_to_end(std::vector<Candidate> strokes);

bool ends_meet(const Polygon& chain);

}  // namespace curves
