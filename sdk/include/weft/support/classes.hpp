// What losses, metrics and plots of a classifier agree on.
#pragma once

#include <weft/view.hpp>

namespace weft {

/// The class with the highest score, the first of equals. -1 where a score is NaN.
inline Index predicted_class(const float* scores, Index classes) {
  Index best = 0;
  for (Index other = 0; other < classes; ++other) {
    if (std::isnan(scores[other])) return -1;
    best = scores[other] > scores[best] ? other : best;
  }
  return best;
}

inline Index checked_label(std::int32_t label, ConstView scores) {
  if (label < 0 || label >= scores.extent(-1)) {
    throw InputError("there is a label ", label, ", but the scores are for the classes 0 to ", scores.extent(-1) - 1);
  }
  return label;
}

}  // namespace weft
