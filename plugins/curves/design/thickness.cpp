#include <weft/lanes.hpp>
#include <weft/node.hpp>

#include "design/ring.hpp"

namespace {

using weft::Index;
namespace simd = weft::simd;

/// Where a vertical line meets an edge: this fraction of the way from one vertex to the other.
struct Hit {
  Index from = 0, to = 0;
  float fraction = 0, y = 0, slope = 0;
};

/// The lowest and the highest hit.
std::pair<Hit, Hit> cut(weft::ConstView xy, float station) {
  const Index count = xy.extent(1);
  const float *x = xy.data(), *y = x + count;
  std::optional<Hit> lowest, highest;
  const auto consider = [&](Index from, Index to) {
    const float fraction = (station - x[from]) / (x[to] - x[from]);
    const Hit hit{from, to, fraction, std::lerp(y[from], y[to], fraction), (y[to] - y[from]) / (x[to] - x[from])};
    if (!lowest || hit.y < lowest->y) lowest = hit;
    if (!highest || hit.y > highest->y) highest = hit;
  };
  if ((x[count - 1] < station) != (x[0] < station)) consider(count - 1, 0);
  simd::for_each(count - 1, [&](Index at, auto edges) {
    const simd::IntLanes crosses = (simd::load(x + at, edges) < station) != (simd::load(x + at + 1, edges) < station);
    for (std::uint32_t bits = simd::bits_of(crosses); bits != 0; bits &= bits - 1) {
      consider(at + std::countr_zero(bits), at + std::countr_zero(bits) + 1);
    }
  });
  return {lowest.value_or(Hit{}), highest.value_or(Hit{})};
}

struct Thickness {
  static void declare(weft::Declaration& node) {
    node.summary("The height of a polygon, from its lowest to its highest point, on vertical lines along its chord.");
    curves::declare_ring(node);
    node.numbers("stations", "Fractions of the way from the least x to the greatest.")
        .by_default("[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]")
        .range(1e-4, 1 - 1e-4);
    node.output("thickness", weft::f32).about("One for each station.");
    node.output("greatest", weft::f32, weft::scalar);
    node.example(R"({"t": {"type": "core.linspace", "count": "$n", "from": 0.03, "to": 0.87},
                     "circle": {"type": "curves.circle", "in": "t"}, "thickness": {"type": "curves.thickness", "in": "circle"}})");
  }

  void shapes(weft::Shapes& shapes) {
    curves::check_ring(shapes);
    for (const double station : shapes.numbers("stations")) stations.push_back(static_cast<float>(station));
    if (stations.empty()) throw weft::ParameterError("stations", "there must be at least one");
    shapes.output(0, weft::f32, {std::ssize(stations)});
  }

  void forward(weft::In xy, weft::Out thickness, weft::Out greatest) const {
    const float nose = xy.row(0).minCoeff(), tail = xy.row(0).maxCoeff();
    for (std::size_t index = 0; index < stations.size(); ++index) {
      const auto [lowest, highest] = cut(xy, std::lerp(nose, tail, stations[index]));
      thickness.data()[index] = highest.y - lowest.y;
    }
    greatest.scalar() = thickness.array().maxCoeff();
  }

  void backward(weft::In xy, weft::Result thickness, weft::InGrad d_thickness, weft::InGrad d_greatest,
                weft::OutGrad d_xy) const {
    const auto x = xy.row(0);
    const float nose = x.minCoeff(), tail = x.maxCoeff();
    const Index first = std::find(x.begin(), x.end() - 1, nose) - x.begin(),
                last = std::find(x.begin(), x.end() - 1, tail) - x.begin();
    Index thickest = 0;
    thickness.array().maxCoeff(&thickest);
    auto d_x = d_xy.row(0), d_y = d_xy.row(1);
    for (Index index = 0; index < std::ssize(stations); ++index) {
      const float d_height =
          (d_thickness ? d_thickness.data()[index] : 0) + (d_greatest && index == thickest ? d_greatest.scalar() : 0);
      const auto [lowest, highest] = cut(xy, std::lerp(nose, tail, stations[index]));
      for (const auto& [hit, d_hit] : {std::pair{lowest, -d_height}, {highest, d_height}}) {
        d_y[hit.from] += d_hit * (1 - hit.fraction);
        d_y[hit.to] += d_hit * hit.fraction;
        d_x[hit.from] -= d_hit * hit.slope * (1 - hit.fraction);
        d_x[hit.to] -= d_hit * hit.slope * hit.fraction;
        d_x[first] += d_hit * hit.slope * (1 - stations[index]);
        d_x[last] += d_hit * hit.slope * stations[index];
      }
    }
  }

  std::vector<float> stations;
};

}  // namespace

WEFT_NODE(Thickness, "curves.thickness");
