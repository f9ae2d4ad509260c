#include <weft/node.hpp>

#include <set>

#include "examples.hpp"
#include "walks/shortest_paths.hpp"
#include "walks/walks.hpp"

namespace simplicial {
namespace {

using Walk = std::vector<Id>;

/// TopoModelX's SCoNe tutorial: distinct triples of a start, a middle and an end, by their ranges of vertex numbers.
std::vector<Walk> tutorial_walks(const weft::Call& call, const Complex& complex, Index count) {
  const Id vertices = complex.vertex_count();
  const std::array<std::pair<Id, Id>, 3> ranges{
      {{0, vertices / 5}, {2 * vertices / 5, vertices / 2}, {4 * vertices / 5, vertices}}};
  double possible = 1;
  for (const auto& [low, high] : ranges) possible *= high - low;
  if (possible < static_cast<double>(count)) {
    throw weft::ParameterError("count", "a complex of ", vertices, " vertices has only ", possible, " such walks");
  }
  weft::Random random = call.random();
  std::set<Triangle> seen;
  std::vector<Triangle> triples;
  while (std::ssize(triples) < count) {
    Triangle stops;
    std::ranges::transform(ranges, stops.begin(), [&](auto range) {
      return range.first + static_cast<Id>(random.below(range.second - range.first));
    });
    if (seen.insert(stops).second) triples.push_back(stops);
  }
  const ShortestPaths paths(complex, ShortestPaths::Metric::length, call);
  std::vector<Walk> walks(count);
  call.parallel_for(count, 64, [&](Index begin, Index end) {
    ShortestPaths::Search search;
    for (Index walk = begin; walk < end; ++walk) walks[walk] = paths.through(triples[walk], search);
  });
  if (std::ranges::any_of(walks, &Walk::empty))
    throw weft::InputError("the complex falls apart: use more points or smaller holes");
  return walks;
}

enum Band { middle, upper, lower };

/// For each band, the four sets of vertices from which a walk's stops are drawn.
std::array<std::array<Walk, 4>, 3> paper_regions(const Complex& complex) {
  std::array<std::array<Walk, 4>, 3> regions;
  for (Id vertex = 0; vertex < complex.vertex_count(); ++vertex) {
    const double along = complex.coordinate(vertex, 0) + complex.coordinate(vertex, 1);
    const double across = complex.coordinate(vertex, 1) - complex.coordinate(vertex, 0);
    const int stop = along < 0.25 ? 0 : along < 1 ? 1 : along < 1.75 ? 2 : 3;
    const Band own = across > 0.5 ? upper : across < -0.5 ? lower : middle;
    for (const Band band : {middle, upper, lower}) {
      if (stop == 0 || stop == 3 || band == own) regions[band][stop].push_back(vertex);
    }
  }
  for (const auto& band : regions) {
    if (std::ranges::any_of(band, &Walk::empty)) {
      throw weft::InputError("the paper's walks need vertices in every corner of the unit square: use more points");
    }
  }
  return regions;
}

/// The SCoNe paper: walk number i crosses the square in band i % 3, by fewest hops and never twice through a vertex.
std::vector<Walk> paper_walks(const weft::Call& call, const Complex& complex, Index count) {
  const auto regions = paper_regions(complex);
  const ShortestPaths paths(complex, ShortestPaths::Metric::hops, call);
  std::vector<Walk> walks(count);
  call.parallel_for(count, 64, [&](Index begin, Index end) {
    ShortestPaths::Search search;
    for (Index index = begin; index < end; ++index) {
      weft::Random random = call.random().stream(index);
      Walk& walk = walks[index];
      for (int attempt = 0; walk.empty() || std::set<Id>(walk.begin(), walk.end()).size() < walk.size(); ++attempt) {
        if (attempt == 1000) throw weft::InputError("no walk crosses this complex without repeating a vertex");
        std::array<Id, 4> stops{};
        std::ranges::transform(regions[index % 3], stops.begin(),
                               [&](const Walk& region) { return region[random.below(std::ssize(region))]; });
        walk = paths.through(stops, search);
      }
    }
  });
  return walks;
}

struct SyntheticWalks {
  static void declare(weft::Declaration& node) {
    node.summary("Shortest paths through random stops, from the lower left to the upper right of simplicial.delaunay.");
    node.input("complex", complex_record);
    node.integer("count", "How many walks.").by_default(1200).range(1, 1e7);
    node.choice("recipe", {"tutorial", "paper", "transfer"},
                "TopoModelX's tutorial; the SCoNe paper's three bands; or its upper band to train on and its lower "
                "band to test on, a third of the count each.")
        .by_default("tutorial");
    node.output("walks", walks_record);
    node.constant();
    node.example(EXAMPLE_COMPLEX R"( "walks": {"type": "simplicial.synthetic_walks", "in": "complex", "count": 20}})",
                 30);
  }

  explicit SyntheticWalks(const weft::Parameters& parameters)
      : count(parameters.integer("count")), recipe(parameters.text("recipe")) {}

  void forward(const weft::Call& call, weft::In record, weft::Make result) const {
    const Complex complex(record);
    if (complex.dimensions < 2) throw weft::InputError(record.description(), " without coordinates");
    const std::vector<Walk> drawn = (recipe == "tutorial" ? tutorial_walks : paper_walks)(call, complex, count);
    const bool transfer = recipe == "transfer";
    Walks walks;
    for (Index walk = 0; walk < count; ++walk) {
      if (transfer && walk % 3 == middle) continue;
      walks.add(drawn[walk], "walk " + std::to_string(walk), transfer && walk % 3 == lower ? Part::test : Part::train);
    }
    walks.make(result, complex.fingerprint);
  }

  Index count;
  std::string recipe;
};

}  // namespace

WEFT_NODE(SyntheticWalks, "simplicial.synthetic_walks");

}  // namespace simplicial
