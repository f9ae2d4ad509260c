#include "formats/strokes.hpp"

#include <algorithm>
#include <map>

namespace curves {
namespace {

constexpr double rounding = 1e-3;

/// The free ends of the strokes, on a grid whose cells are as wide as the reach. End 2i starts stroke i; 2i + 1 ends
/// it.
class Ends {
 public:
  Ends(const std::vector<Candidate>& strokes, Box box) : strokes_(strokes), box_(box), reach_(rounding * box.size()) {
    for (std::size_t end = 0; end < 2 * strokes.size(); ++end) places_.push_back(grid_.emplace(cell(point(end)), end));
  }

  void take(std::size_t stroke) {
    grid_.erase(places_[2 * stroke]);
    grid_.erase(places_[2 * stroke + 1]);
  }

  std::optional<std::size_t> nearest(Point to) const {
    constexpr int most_in_a_cell = 64;
    std::optional<std::size_t> found;
    double least = reach_;
    const auto [column, row] = cell(to);
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      auto [entry, last] = grid_.equal_range({column + neighbour % 3 - 1, row + neighbour / 3 - 1});
      for (int seen = 0; entry != last && seen < most_in_a_cell; ++entry, ++seen) {
        if (const double gap = distance(point(entry->second), to); gap < least) {
          least = gap;
          found = entry->second;
        }
      }
    }
    return found;
  }

 private:
  using Cell = std::pair<int, int>;

  Point point(std::size_t end) const {
    return end % 2 == 0 ? strokes_[end / 2].vertices.front() : strokes_[end / 2].vertices.back();
  }
  Cell cell(Point at) const {
    return {static_cast<int>((at.x - box_.low.x) / reach_), static_cast<int>((at.y - box_.low.y) / reach_)};
  }

  const std::vector<Candidate>& strokes_;
  Box box_;
  double reach_;
  std::multimap<Cell, std::size_t> grid_;
  std::vector<std::multimap<Cell, std::size_t>::iterator> places_;
};

}  // namespace

bool ends_meet(const Polygon& chain) {
  return distance(chain.front(), chain.back()) <= rounding * bounds(chain).size();
}

std::vector<Candidate> joined_end_to_end(std::vector<Candidate> strokes) {
  Box box;
  for (const Candidate& stroke : strokes) box.include(bounds(stroke.vertices));
  if (!(rounding * box.size() > 0)) return {};
  Ends ends(strokes, box);
  std::vector<bool> used(strokes.size());
  std::vector<Candidate> chains;
  for (std::size_t first = 0; first < strokes.size(); ++first) {
    if (used[first]) continue;
    ends.take(first);
    Polygon& chain = chains.emplace_back(strokes[first]).vertices;
    for (int side = 0; side < 2; ++side, std::ranges::reverse(chain)) {
      while (const auto end = chain.front() == chain.back() ? std::nullopt : ends.nearest(chain.back())) {
        const Polygon& next = strokes[*end / 2].vertices;
        ends.take(*end / 2);
        used[*end / 2] = true;
        // The two ends count as one point; keeping both would leave a hairline crossing.
        if (*end % 2 == 0) chain.insert(chain.end(), next.begin() + 1, next.end());
        if (*end % 2 == 1) chain.insert(chain.end(), next.rbegin() + 1, next.rend());
      }
    }
    if (chain.size() > 3 && ends_meet(chain)) chain.back() = chain.front();
  }
  return chains;
}

}  // namespace curves
