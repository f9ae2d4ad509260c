// The promise of the field: for any weights, a guaranteed network is one-to-one and exports a simple curve.
#include <weft/random.hpp>

#include "formats/outline.hpp"
#include "geometry/crossings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/probe.hpp"

using namespace weft::testing;

namespace {

struct Kind {
  Json node;
  /// Bounds on the weights: that of ordinary random ones, and one far beyond what training reaches.
  double random, extreme;
  /// The slope of these falls below what 32 bits can hold, and is then computed as 0.
  bool saturates = false;
};

std::vector<Kind> guaranteed_kinds() {
  std::vector<Kind> kinds;
  for (const std::string f :
       {"none", "tanh", "sigmoid", "leaky_relu", "elu", "selu", "softplus", "prelu", "min_max", "smooth_min_max"}) {
    for (const bool skip : {false, true}) {
      const bool saturates = !skip && (f == "tanh" || f == "sigmoid" || f == "softplus" || f == "elu" || f == "selu");
      kinds.push_back({{{"type", "curves.injective_layer"}, {"activation", f}, {"skip", skip}}, 0.7, 3, saturates});
    }
  }
  for (const char* spline : {"linear", "cubic"})
    kinds.push_back({{{"type", "curves.coupling_layer"}, {"spline", spline}}, 0.1, 2});
  return kinds;
}

/// The Jacobian determinant of "out" by "x" at each of the points.
std::vector<double> determinants(Probe& probe, std::int64_t dimensions, std::int64_t count) {
  std::vector<Tensor> rows;
  for (std::int64_t row = 0; row < dimensions; ++row) {
    Tensor seed{{dimensions, count}, std::vector<double>(dimensions * count)};
    std::fill_n(seed.data.begin() + row * count, count, 1);
    rows.push_back(probe.gradients({{"out", seed}}, {"x"}).at("x"));
  }
  std::vector<double> found;
  for (std::int64_t point = 0; point < count; ++point) {
    const auto at = [&](int row, int column) {
      return row < dimensions && column < dimensions ? rows[row].data[column * count + point]
             : row == column                         ? 1.0
                                                     : 0.0;
    };
    double sum = 0;
    for (int k = 0; k < 3; ++k)
      sum += at(0, k) * (at(1, (k + 1) % 3) * at(2, (k + 2) % 3) - at(1, (k + 2) % 3) * at(2, (k + 1) % 3));
    found.push_back(sum);
  }
  return found;
}

void scramble(Probe& probe, double bound, std::uint64_t seed) {
  weft::Random random(seed);
  for (auto [name, weight] : probe.weights()) {
    for (double& value : weight.data) value = random.uniform(-bound, bound);
    probe.set_weight(name, weight);
  }
}

}  // namespace

TEST_CASE("every guaranteed network has a positive Jacobian determinant and a negative one when mirrored") {
  constexpr int count = 64;
  const int dimensions = GENERATE(2, 3);
  const bool extreme = GENERATE(false, true);
  const double side = GENERATE(1, -1);
  Tensor mirror{{dimensions, count}, std::vector<double>(dimensions * count, 1)};
  std::fill_n(mirror.data.begin(), count, side);
  for (Kind kind : guaranteed_kinds()) {
    // Determinants multiply along a chain. That of a chain of extreme layers is lost in rounding, so those go singly.
    kind.node.update({{"in", "x"}, {"repeat", extreme ? 1 : 3}});
    Probe probe({{"x", {{"type", "core.random"}, {"shape", {dimensions, count}}, {"item_axis", 1}}},
                 {"layers", kind.node},
                 {"mirror", constant(mirror)},
                 {"out", {{"type", "core.multiply"}, {"in", {"layers", "mirror"}}}}});
    for (int seed = 0; seed < 5; ++seed) {
      scramble(probe, extreme ? kind.extreme : kind.random, seed);
      double least = INFINITY;
      for (const double determinant : determinants(probe, dimensions, count))
        least = std::min(side * determinant, least);
      CAPTURE(kind.node, dimensions, extreme, seed, least);
      CHECK((least > 0 || (extreme && kind.saturates && least > -1e-6)));
    }
  }
}

TEST_CASE("every guaranteed network exports a simple curve") {
  const bool extreme = GENERATE(false, true);
  const TemporaryFolder folder;
  Json nodes{{"t", {{"type", "core.linspace"}, {"count", 100}}},
             {"circle", {{"type", "curves.circle"}, {"in", "t"}}},
             {"star", {{"type", "curves.radius_network"}, {"in", "circle"}}}};
  std::vector<std::string> writers;
  for (const Kind& kind : guaranteed_kinds()) {
    for (int draw = 0; draw < 4; ++draw) {
      const std::string name = "curve" + std::to_string(writers.size());
      nodes[name] = kind.node;
      nodes[name].update({{"in", draw == 0 ? "star" : "circle"},
                          {"repeat", extreme ? 2 : 4},
                          {"spread", extreme ? kind.extreme : kind.random}});
      nodes[writers.emplace_back("export_" + name)] = {{"type", "curves.export"},
                                                       {"curve", {{"from", "t"}, {"to", name}}},
                                                       {"points", 100},
                                                       {"files", name + ".csv"}};
    }
  }
  const Json pipeline{{"weft", 1}, {"nodes", nodes}, {"stages", Json::array({{{"run", writers}}})}};
  const Finished run = run_weft({"run", folder.write("all.json", pipeline.dump()), "--out", folder / "run"});
  REQUIRE(run.status == 0);
  std::size_t refined = 0;
  for (std::size_t index = 0; index < writers.size(); ++index) {
    const std::string name = "curve" + std::to_string(index);
    CAPTURE(nodes[name]);
    curves::Polygon polygon = curves::parse_point_table(contents(folder / "run" / (name + ".csv")), name).vertices;
    polygon.pop_back();
    CHECK(curves::crossings(polygon).empty());
    // A hundred points can miss most of an extreme curve, and with it the sense of its turn.
    if (!extreme) CHECK(curves::signed_area(polygon) > 0);
    refined += polygon.size() > 99 ? 1 : 0;
  }
  if (extreme) CHECK(refined > 0);
}
