#include <weft/random.hpp>

#include <algorithm>
#include <numbers>

#include "geometry/crossings.hpp"
#include "geometry/distance.hpp"
#include "geometry/frame.hpp"
#include "geometry/refine.hpp"
#include "geometry/resample.hpp"
#include "tests/support/catch.hpp"

using namespace curves;

namespace {

const Polygon house{{0, 0}, {4, 0}, {4, 3}, {2.5, 5}, {0, 3}};

Curve curve_of(Point (*at)(double)) {
  return [at](const std::vector<double>& fractions) {
    Polygon points;
    for (const double fraction : fractions) points.push_back(at(2 * std::numbers::pi * fraction));
    return points;
  };
}

}  // namespace

TEST_CASE("orientation is exact where plain arithmetic rounds") {
  // Points a few units in the last place off the diagonal, seen from far along it.
  for (int x = 0; x < 16; ++x) {
    for (int y = 0; y < 16; ++y) {
      CHECK(orientation({0.5 + x * 0x1p-53, 0.5 + y * 0x1p-53}, {12, 12}, {24, 24}) == (y > x) - (y < x));
    }
  }
}

TEST_CASE("crossings include touches and folds but not straight corners") {
  CHECK(crossings(house).empty());
  CHECK(crossings({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {1, 1}}).empty());
  CHECK(crossings({{0, 0}, {1, 1}, {1, 0}, {0, 1}}).size() == 1);
  CHECK(crossings({{0, 0}, {2, 0}, {2, 2}, {1, 0}, {0, 2}}).size() == 2);
  CHECK(crossings({{0, 0}, {2, 0}, {2, 2}, {1, 1e-300}, {0, 2}}).empty());
  CHECK_FALSE(crossings({{0, 0}, {1, 0}, {2, 0}}).empty());
}

TEST_CASE("untangling makes a random polygon simple and keeps its vertices") {
  weft::Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Polygon tangle(40);
    for (Point& point : tangle) point = {random.uniform(), random.uniform()};
    REQUIRE_FALSE(crossings(tangle).empty());
    const Polygon simple = untangled(tangle);
    CHECK(crossings(simple).empty());
    CHECK(std::ranges::is_permutation(simple, tangle));
  }
}

TEST_CASE("the Hausdorff distance looks inside the edges") {
  // Every vertex of each lies on the other, but the middle of the square's top edge is far from the notch.
  const Polygon square{{0, 0}, {2, 0}, {2, 2}, {0, 2}}, notched{{0, 0}, {2, 0}, {2, 2}, {1, 0}, {0, 2}};
  CHECK(hausdorff_distance(square, notched) == Approx(2 / std::sqrt(5.0)).epsilon(2e-4));
  CHECK(hausdorff_distance(house, house) == 0);
}

TEST_CASE("resampling keeps corners and spaces the rest evenly") {
  const Polygon samples = resampled(house, 200);
  REQUIRE(samples.size() == 200);
  CHECK(hausdorff_distance(samples, house) < 0.04 * perimeter(house) / 200);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    CHECK(distance(samples[index], after(samples, index)) == Approx(perimeter(house) / 200).epsilon(0.05));
  }
  CHECK(resampled(house, 5) == house);
}

TEST_CASE("direction and first point and units leave the standard pose unchanged") {
  Polygon other = house;
  std::ranges::reverse(other);
  std::ranges::rotate(other, other.begin() + 2);
  for (Point& point : other) point = 1000 * point + Point{-7e5, 3e4};
  for (const bool stretch : {false, true}) {
    const auto posed = [&](const Polygon& polygon) {
      const Polygon samples = resampled(polygon, 101);
      const Frame frame = frame_of(samples, false, stretch);
      const Polygon standard = in_standard_pose(samples, frame);
      const std::size_t third = std::lround(frame.parameter(3.0 / 101) * 101) % 101;
      CHECK(distance(frame.to_target(standard[third]), samples[3]) < 1e-9 * bounds(samples).size());
      return standard;
    };
    CHECK(signed_area(posed(other)) > 0);
    CHECK(mean_squared_error(posed(house), posed(other)) < 1e-20);
  }
}

TEST_CASE("refinement makes the polygon of a thin spiral simple") {
  const Curve spiral = curve_of([](double angle) {
    const double along = 1 - std::cos(angle + 0.1), radius = 1 + along + 0.002 * std::sin(angle + 0.1);
    return Point{radius * std::cos(9 * along), radius * std::sin(9 * along)};
  });
  const Polygon even = spiral(even_fractions(50));
  REQUIRE_FALSE(crossings(even).empty());
  const Sampling refined = refined_until_simple(spiral, even);
  CHECK(refined.outcome == Sampling::simple);
  CHECK(crossings(refined.polygon).empty());
  CHECK(refined.polygon.size() > even.size());
}

TEST_CASE("refinement does not pass off a true crossing as rounding") {
  const Curve eight = curve_of([](double angle) { return Point{std::cos(angle + 0.1), std::sin(2 * angle + 0.2)}; });
  CHECK(refined_until_simple(eight, eight(even_fractions(50))).outcome == Sampling::not_simple);
}
