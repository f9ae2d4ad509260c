// What losses, metrics and plots of a classifier agree on.
#pragma once

#include <weft/view.hpp>

namespace weft {

/// The class with the highest score, the first of equals. -1 where a score is NaN.
inline Index predicted_class(const float* scores, Index classes) {
  float highest = scores[0];
  bool numbers = true;
  for (Index other = 0; other < classes; ++other) {
    highest = std::max(highest, scores[other]);
    numbers &= !std::isnan(scores[other]);
  }
  // Without an early exit there is no branch to mispredict.
  Index best = classes;
  for (Index other = 0; other < classes; ++other) best = std::min(best, other + classes * (scores[other] != highest));
  return numbers ? best : -1;
}

inline Index checked_label(std::int32_t label, ConstView scores) {
  if (label < 0 || label >= scores.extent(-1)) {
    throw InputError("there is a label ", label, ", but the scores are for the classes 0 to ", scores.extent(-1) - 1);
  }
  return label;
}

}  // namespace weft
