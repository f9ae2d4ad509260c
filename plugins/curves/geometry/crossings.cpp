#include "geometry/crossings.hpp"

#include <algorithm>
#include <array>

#include "geometry/edge_tree.hpp"

namespace curves {
namespace {

int sign(double value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

/// A sum without rounding, as terms that do not overlap and grow in size (Shewchuk's expansions).
class ExactSum {
 public:
  void add_product(double a, double b) {
    const double product = a * b;
    add(std::fma(a, b, -product));
    add(product);
  }

  int sum_sign() const {
    const auto largest = std::find_if(terms_.rbegin(), terms_.rend(), [](double term) { return term != 0; });
    return largest == terms_.rend() ? 0 : sign(*largest);
  }

 private:
  void add(double value) {
    for (std::size_t index = 0; index < count_; ++index) {
      const double sum = value + terms_[index];
      const double taken = sum - value;
      terms_[index] = (value - (sum - taken)) + (terms_[index] - taken);
      value = sum;
    }
    terms_[count_++] = value;
  }

  std::array<double, 12> terms_{};
  std::size_t count_ = 0;
};

bool folds_back(Point before, Point corner, Point next) {
  return dot(before - corner, next - corner) > 0 && orientation(before, corner, next) == 0;
}

/// For edges whose boxes meet, which settles the case of four points on one line.
bool edges_meet(const Polygon& polygon, std::size_t first, std::size_t second) {
  const Point a = polygon[first], b = after(polygon, first), c = polygon[second], d = after(polygon, second);
  if (second == first + 1) return folds_back(a, b, d);
  if (first == 0 && second + 1 == polygon.size()) return folds_back(c, a, b);
  return orientation(a, b, c) * orientation(a, b, d) <= 0 && orientation(c, d, a) * orientation(c, d, b) <= 0;
}

/// Reverses the shorter run between the two edges, if that shortens the polygon.
bool uncross(Polygon& polygon, Crossing crossing) {
  const auto [first, second] = crossing;
  const Point a = polygon[first], b = after(polygon, first), c = polygon[second], d = after(polygon, second);
  if (!(distance(a, c) + distance(b, d) < (distance(a, b) + distance(c, d)) * (1 - 1e-15))) return false;
  if (!edges_meet(polygon, first, second)) return false;
  const std::size_t count = polygon.size();
  const bool inner = 2 * (second - first) <= count;
  for (std::size_t low = (inner ? first : second) + 1, high = inner ? second : first + count; low < high;
       ++low, --high) {
    std::swap(polygon[low % count], polygon[high % count]);
  }
  return true;
}

}  // namespace

int orientation(Point a, Point b, Point c) {
  const double left = (b.x - a.x) * (c.y - a.y);
  const double right = (b.y - a.y) * (c.x - a.x);
  if (std::abs(left - right) > 4e-16 * (std::abs(left) + std::abs(right))) return sign(left - right);
  ExactSum determinant;
  for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
    determinant.add_product(from.x, to.y);
    determinant.add_product(-from.y, to.x);
  }
  return determinant.sum_sign();
}

std::vector<Crossing> crossings(const Polygon& polygon, std::size_t limit) {
  std::vector<Crossing> found;
  EdgeTree(polygon).for_close_pairs([&](std::size_t first, std::size_t second) {
    if (edges_meet(polygon, first, second)) found.push_back({first, second});
    return found.size() < limit;
  });
  return found;
}

Polygon untangled(Polygon polygon) {
  // Enough for any outline; it bounds the time spent on a scribble.
  constexpr int most_passes = 100;
  bool changed = true;
  for (int pass = 0; changed && pass < most_passes; ++pass) {
    changed = false;
    for (const Crossing crossing : crossings(polygon, 1000)) changed = uncross(polygon, crossing) || changed;
  }
  return polygon;
}

}  // namespace curves
