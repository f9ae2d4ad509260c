#include "geometry/refine.hpp"

#include <algorithm>

#include "geometry/crossings.hpp"

namespace curves {
namespace {

/// Networks take their parameter as a 32-bit float.
constexpr double finest_step = 0x1p-22;

struct Samples {
  std::vector<double> fractions;
  Polygon points;

  void add(double fraction, Point point) {
    if (!points.empty() && (point == points.back() || point == points.front())) return;
    fractions.push_back(fraction);
    points.push_back(point);
  }
};

/// The middles of the crossing edges that can still be halved, in order.
std::vector<double> middles(const Samples& samples, const std::vector<Crossing>& found) {
  std::vector<double> fractions;
  for (const Crossing crossing : found) {
    for (const std::size_t edge : {crossing.first, crossing.second}) {
      const double from = samples.fractions[edge];
      const double to = edge + 1 < samples.fractions.size() ? samples.fractions[edge + 1] : 1;
      if (to - from > finest_step) fractions.push_back((from + to) / 2);
    }
  }
  std::ranges::sort(fractions);
  fractions.erase(std::unique(fractions.begin(), fractions.end()), fractions.end());
  return fractions;
}

Samples merged(const Samples& old, const std::vector<double>& fractions, const Polygon& points) {
  Samples all;
  std::size_t next = 0;
  for (std::size_t index = 0; index < old.points.size(); ++index) {
    for (; next < fractions.size() && fractions[next] < old.fractions[index]; ++next) {
      all.add(fractions[next], points[next]);
    }
    all.add(old.fractions[index], old.points[index]);
  }
  for (; next < fractions.size(); ++next) all.add(fractions[next], points[next]);
  return all;
}

/// Leaves out the end of one edge of each pair that still touches.
Polygon without_touches(const Polygon& polygon, const std::vector<Crossing>& touches) {
  std::vector<bool> dropped(polygon.size());
  for (const Crossing touch : touches) {
    dropped[touch.first + 1] = true;
    dropped[touch.second] = true;
  }
  Polygon kept;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    if (!dropped[index]) kept.push_back(polygon[index]);
  }
  return without_repeats(kept);
}

/// Crossings that rounding made enclose next to nothing, so undoing them keeps the area. Undoing a true one does not.
Sampling mended(const Polygon& polygon, const Polygon& even) {
  Polygon repaired = polygon;
  for (int round = 0; round < 200 && repaired.size() >= 3; ++round) {
    repaired = without_repeats(untangled(repaired));
    const std::vector<Crossing> touches = crossings(repaired);
    if (!touches.empty()) {
      repaired = without_touches(repaired, touches);
      continue;
    }
    const double change = std::abs(std::abs(signed_area(repaired)) - std::abs(signed_area(polygon)));
    if (change > 1e-5 * perimeter(polygon) * bounds(polygon).size()) break;
    return {repaired, Sampling::mended};
  }
  return {even, Sampling::not_simple};
}

}  // namespace

std::vector<double> even_fractions(std::size_t count) {
  std::vector<double> fractions(count);
  for (std::size_t index = 0; index < count; ++index) {
    fractions[index] = static_cast<double>(index) / static_cast<double>(count);
  }
  return fractions;
}

Sampling refined_until_simple(const Curve& curve, const Polygon& even) {
  Samples samples = merged({}, even_fractions(even.size()), even);
  const std::size_t most_points = 2 * even.size() + 20000;
  for (int round = 0; round < 100 && samples.points.size() >= 3; ++round) {
    const std::vector<Crossing> found = crossings(samples.points);
    if (found.empty()) return {samples.points};
    const std::vector<double> fractions = middles(samples, found);
    const std::size_t before = samples.points.size();
    if (fractions.empty() || before + fractions.size() > most_points) break;
    samples = merged(samples, fractions, curve(fractions));
    if (samples.points.size() == before) break;
  }
  return mended(samples.points, even);
}

}  // namespace curves
