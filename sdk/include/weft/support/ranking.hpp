// Where the right answer ranks among scored candidates. Ties are shared, so that no figure depends on their order.
#pragma once

#include <algorithm>
#include <cstddef>

namespace weft {

struct Rank {
  /// Counts one of the other candidates. One that cannot be compared, as with NaN, counts as better.
  void add(float score, float right_score) {
    better += static_cast<int>(!(score <= right_score));
    tied += static_cast<int>(score == right_score);
    worse += static_cast<int>(score < right_score);
  }

  /// The chance that the right answer is among the best `top`, if ties are broken at random.
  double within(std::ptrdiff_t top) const {
    return std::clamp((static_cast<double>(top) - better) / (tied + 1), 0.0, 1.0);
  }

  /// The chance that it beats one other candidate, picked at random.
  double against_one() const { return better + tied + worse > 0 ? (worse + tied / 2.0) / (better + tied + worse) : 1; }

  int better = 0, tied = 0, worse = 0;
};

}  // namespace weft
