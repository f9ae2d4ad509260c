#include <weft/node.hpp>

namespace {

using weft::Index;

/// The two nearest later points on the sphere. In this lattice their ranks differ from `rank` by Fibonacci numbers.
std::array<Index, 2> neighbours_of(Index rank, Index count) {
  const auto height = [&](Index at) { return 1 - (2 * static_cast<double>(at) + 1) / static_cast<double>(count); };
  std::array<std::pair<double, Index>, 3> nearest{{{2, rank}, {2, rank}}};
  for (Index step = 1, next = 2; rank + step < count && step * step <= 16 * count;
       step = std::exchange(next, step + next)) {
    const double z = height(rank), other = height(rank + step);
    const double turn = std::cos(2 * std::numbers::pi * std::numbers::phi * static_cast<double>(step));
    nearest[2] = {-z * other - std::sqrt((1 - z * z) * (1 - other * other)) * turn, rank + step};
    std::ranges::sort(nearest);
  }
  return {nearest[0].second, nearest[1].second};
}

struct Lattice {
  static void declare(weft::Declaration& node) {
    node.summary("A Fibonacci lattice in the unit square, which curves.sphere spreads evenly over the sphere.");
    node.integer("count", "How many points.").range(1, 1 << 24);
    node.flag("moving", "Shifts it at each training step, so that a fit cannot cling to these very points.")
        .by_default(true);
    node.output("ts", weft::f32, {2, "count"});
    node.output("neighbours", weft::i32, {2, "count"}).about("For each point, two that are next to it on the sphere.");
    node.needs_all_of("count");
    node.varying();
    node.example(R"({"lattice": {"type": "curves.lattice", "count": "$n"}})");
  }

  explicit Lattice(const weft::Parameters& parameters) : moving(parameters.flag("moving")) {}

  /// Points that follow each other lie together, in tiles of about 16, which the coupling layers are quickest on.
  void shapes(weft::Shapes& shapes) {
    const Index count = shapes.extent("count");
    std::vector<std::pair<double, Index>> points;
    for (Index index = 0; index < count; ++index)
      points.emplace_back(std::fmod(static_cast<double>(index) * std::numbers::phi, 1), index);
    for (Index first = 0; first < count;) {
      const double s = (static_cast<double>(first) + 8) / static_cast<double>(count + 16);
      const auto tiles =
          static_cast<Index>(1 + std::sqrt(std::numbers::pi * s * (1 - s) * static_cast<double>(count)) / 2);
      const Index last = std::min(count, first + 16 * tiles);
      std::sort(points.begin() + first, points.begin() + last);
      first = last;
    }
    turns.resize(count);
    ranks.resize(count);
    neighbours.resize(2 * count);
    std::vector<std::int32_t> places(count);
    for (std::int32_t index = 0; index < count; ++index) places[points[index].second] = index;
    for (Index index = 0; index < count; ++index) {
      turns[index] = static_cast<float>(points[index].first);
      ranks[index] = static_cast<float>(points[index].second);
      const auto [first, second] = neighbours_of(points[index].second, count);
      neighbours[index] = places[first];
      neighbours[count + index] = places[second];
    }
  }

  void forward(const weft::Call& call, weft::Out ts, weft::Out next_to) const {
    next_to.array<std::int32_t>() = neighbours;
    weft::Random random = call.step_random();
    const bool moves = moving && call.training();
    ts.row(0) = turns + static_cast<float>(moves ? random.uniform() : 0);
    ts.row(0) -= ts.row(0).floor();
    ts.row(1) = (ranks + static_cast<float>(moves ? random.uniform() : 0.5)) / static_cast<float>(ranks.size());
  }

  bool moving;
  weft::Column<float> turns, ranks;
  weft::Column<std::int32_t> neighbours;
};

}  // namespace

WEFT_NODE(Lattice, "curves.lattice");
