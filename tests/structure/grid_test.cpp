#include <numeric>

#include "plugins/structure/grid/geometry.hpp"
#include "tensors.hpp"

using namespace weft::testing;
using structure::Cell;

namespace {

structure::Patch patch_of(const Json& given) {
  const std::string shape = given["shape"];
  const int radius = given.value("p_r", 0);
  const Cell before{given.value("p_h", radius), given.value("p_w", radius),
                    shape == "sphere" ? radius : given.value("p_d", 0)};
  using enum structure::PatchShape;
  return {
      shape == "cuboid"   ? cuboid
      : shape == "sphere" ? sphere
                          : cylinder,
      before,
      {given.value("p_h_prime", before[0]), given.value("p_w_prime", before[1]), given.value("p_d_prime", before[2])}};
}

/// A reference case's parameters as a structure.grid node on "x".
Json grid_node(const Json& given) {
  const structure::Patch patch = patch_of(given["patch"]);
  Json node{{"type", "structure.grid"},
            {"in", "x"},
            {"size", {given["h"], given["w"], given["d"]}},
            {"shape", given["patch"]["shape"]},
            {"radius", patch.before[0]},
            {"mode", given["mode"]},
            {"packing", given.value("packing", "densest_packing")},
            {"distance", {given.value("cd_h", 0), given.value("cd_w", 0), given.value("cd_d", 0)}},
            {"stagger", given.value("stagger", false)},
            {"cover", given.value("cover", false)},
            {"normalization", given.value("normalization", "none")},
            {"along", given.value("type", "attribute") + "s"},
            {"matrix", true}};
  if (patch.shape != structure::PatchShape::sphere)
    node.update({{"depth", patch.before[2]}, {"depth_after", patch.after[2]}});
  if (patch.shape == structure::PatchShape::cuboid) {
    node.update({{"radius", {patch.before[0], patch.before[1]}}, {"radius_after", {patch.after[0], patch.after[1]}}});
  }
  return node;
}

/// "y" is the node's result as a tensor, written out if it is a view.
Json grid_nodes(const Tensor& x, const Json& parameters) {
  return {{"x", constant(x)},
          {"grid", merged({{"type", "structure.grid"}, {"in", "x"}}, parameters)},
          {"y", {{"type", "core.activation"}, {"in", "grid"}, {"function", "none"}}}};
}

std::vector<double> listed(const std::vector<Cell>& cells) {
  std::vector<double> numbers;
  for (const Cell& cell : cells) numbers.insert(numbers.end(), cell.begin(), cell.end());
  return numbers;
}

Json random_geometry(weft::Random& random) {
  const std::array shapes{"cuboid", "cylinder", "sphere"};
  const auto shape = random.below(3);
  const auto packings = structure::packing_names(static_cast<structure::PatchShape>(shape));
  Json node{
      {"shape", shapes[shape]}, {"radius", random.below(4)}, {"packing", packings[random.below(std::ssize(packings))]}};
  if (shape == 0) node["radius_after"] = {random.below(3), random.below(4)};
  if (shape < 2) node.update({{"depth", random.below(2)}, {"depth_after", random.below(3)}});
  return node;
}

}  // namespace

TEST_CASE("Patches have the reference's offsets") {
  for (const Case& one : reference_cases("structural", "patch_offsets")) {
    INFO(one.name);
    CHECK(listed(patch_of(one.params["patch"]).offsets()) == one.outputs.at("offsets").data);
  }
}

TEST_CASE("Every named packing has the reference's distances") {
  for (const Case& one : reference_cases("structural", "packing_distances")) {
    INFO(one.name);
    std::vector<Cell> distances;
    for (const Json& patch : one.params["patches"]) {
      distances.push_back(
          structure::named_packing(patch_of(patch), one.params["packing"].get<std::string>()).value().distances);
    }
    CHECK(listed(distances) == one.outputs.at("distances").data);
  }
}

TEST_CASE("Centres lie where the reference has them") {
  for (const Case& one : reference_cases("structural", "grid_centres")) {
    INFO(one.name);
    structure::Packing packing{{}, one.params.value("stagger", false), one.params.value("cover", false)};
    std::ranges::copy(one.outputs.at("distances").data, packing.distances.begin());
    const structure::Grid grid({one.params["h"], one.params["w"], one.params["d"]}, patch_of(one.params["patch"]),
                               packing);
    std::vector<Cell> centres;
    for (const std::int32_t centre : grid.centres) centres.push_back(grid.cell(centre));
    CHECK(listed(centres) == one.outputs.at("centres").data);
  }
}

TEST_CASE("A grid's matrix is the reference's") {
  for (const Case& one : reference_cases("structural", "grid_matrix")) {
    INFO(one.name);
    const auto cells = static_cast<std::int64_t>(one.outputs.at("shape").data[0]);
    Probe probe(grid_nodes(random_tensor({1, cells}), grid_node(one.params)));
    check_close(triplets(probe, "grid.matrix"), one.outputs.at("triplets"));
    CHECK(probe.value("grid.matrix", "width").data[0] == one.outputs.at("shape").data[1]);
  }
}

TEST_CASE("A grid gives the reference's values and gradients") {
  for (const Case& one : reference_cases("structural", "grid")) {
    INFO(one.name);
    Probe probe(grid_nodes(one.inputs.at("X"), grid_node(one.params)));
    check_close(probe.value("y"), one.outputs.at("Y"));
    check_close(probe.gradients({{"y", one.seed_gradient.at("Y")}}, {"x"}).at("x"), one.gradients.at("X"));
  }
}

TEST_CASE("Discs of radius 4 on a CIFAR image give the tutorial's sizes and the reference's values") {
  Tensor image{{1, 3072}, {}};
  for (int at = 0; at < 3072; ++at) image.data.push_back(37 * at % 251 / 250.0);
  for (const Case& one : reference_cases("structural", "grid_sizes")) {
    INFO(one.name);
    Probe probe(grid_nodes(image, grid_node(one.params)));
    const Tensor y = probe.value("y");
    REQUIRE(y.data.size() == one.outputs.at("output_length").data[0]);
    CHECK(probe.value("grid.matrix", "values").data.size() == one.outputs.at("nonzeros").data[0]);
    CHECK(std::accumulate(y.data.begin(), y.data.end(), 0.0) == Approx(one.outputs.at("sum").data[0]));
    Tensor samples{{40}, {}};
    for (const std::size_t position : one.params["positions"]) samples.data.push_back(y.data[position]);
    check_close(samples, one.outputs.at("samples"));
  }
}

TEST_CASE("A random grid and its matrix agree in both directions and both orders of channels") {
  weft::Random random(7);
  for (int round = 0; round < 60; ++round) {
    const std::int64_t channels = std::array{1, 2, 3, 7, 24}[random.below(5)], rows = 1 + random.below(5);
    const std::int64_t columns = 1 + random.below(9), depth = round % 3 == 0 ? 1 + random.below(3) : 1;
    const std::int64_t cells = rows * columns * depth;
    const bool planar = random.below(2) == 0;
    const Json node = merged(random_geometry(random),
                             {{"mode", round % 2 == 0 && channels < 24 ? "padding" : "aggregation"},
                              {"normalization", std::array{"none", "row", "column", "row_column"}[random.below(4)]},
                              {"channels", planar ? "first" : "last"},
                              {"size", {rows, columns, depth}},
                              {"matrix", true}});
    INFO(node.dump() << " with " << channels << " channels");
    const Tensor planes = random_tensor({channels, cells}, round);
    Probe probe(grid_nodes((planar ? planes : planes.transposed()).reshaped({1, channels * cells}), node));
    const Tensor entries = triplets(probe, "grid.matrix"), y = probe.value("y");
    const std::int64_t width = std::ssize(y.data) / channels, offsets = node["mode"] == "padding" ? y.shape.back() : 1;
    const auto by_centre = [&](const Tensor& t) {
      return t.reshaped({channels, width / offsets, offsets}).permuted({1, 0, 2});
    };
    check_close(y, by_centre(times_matrix(planes, entries, width)));
    const Tensor seed = random_tensor({channels, width}), d_planes = times_matrix(seed, entries, cells, true);
    check_close(probe.gradients({{"y", by_centre(seed)}}, {"x"}).at("x"), planar ? d_planes : d_planes.transposed());
  }
}

TEST_CASE("Max pooling takes each patch's largest cell and sends the gradient there") {
  weft::Random random(8);
  for (int round = 0; round < 20; ++round) {
    const std::int64_t channels = std::array{1, 3, 20, 70}[round % 4], rows = 2 + random.below(4),
                       columns = 1 + random.below(6);
    const std::int64_t cells = rows * columns;
    Tensor planes = random_tensor({channels, cells}, round);
    for (double& value : planes.data) value -= 2;
    const bool planar = round % 8 < 4;
    const Json node =
        merged(random_geometry(random), {{"size", {rows, columns}}, {"channels", planar ? "first" : "last"}});
    INFO(node.dump());
    const Tensor x = (planar ? planes : planes.transposed()).reshaped({1, channels * cells});
    Probe sums(grid_nodes(x, merged(node, {{"mode", "aggregation"}, {"matrix", true}})));
    Probe maxima(grid_nodes(x, merged(node, {{"mode", "max"}})));
    const Tensor entries = triplets(sums, "grid.matrix"), y = maxima.value("y"), seed = random_tensor(y.shape);
    Tensor expected{y.shape, std::vector<double>(y.data.size(), -9)},
        d_planes{planes.shape, std::vector<double>(planes.data.size())};
    std::vector<std::size_t> winners(y.data.size());
    for (std::size_t at = 0; at < entries.data.size(); at += 3) {
      for (std::int64_t channel = 0; channel < channels; ++channel) {
        const std::size_t from = channel * cells + std::lround(entries.data[at]),
                          to = std::lround(entries.data[at + 1]) * channels + channel;
        if (planes.data[from] > expected.data[to]) expected.data[to] = planes.data[from], winners[to] = from;
      }
    }
    for (std::size_t to = 0; to < winners.size(); ++to) d_planes.data[winners[to]] += seed.data[to];
    check_close(y, expected);
    check_close(maxima.gradients({{"y", seed}}, {"x"}).at("x"), planar ? d_planes : d_planes.transposed());
  }
}

TEST_CASE("Equal maxima share no gradient and the mean ignores the border") {
  const Tensor ones{{1, 1, 2, 3}, std::vector<double>(6, 1)};
  Probe maxima(grid_nodes(ones, {{"mode", "max"}, {"radius", 0}, {"radius_after", 1}, {"distance", 2}}));
  CHECK(maxima.value("y").shape == std::vector<std::int64_t>{1, 1, 2, 1});
  CHECK(maxima.gradients({{"y", {{2}, {3, 5}}}}, {"x"}).at("x").data == std::vector<double>{3, 0, 5, 0, 0, 0});
  check_close(Probe(grid_nodes(ones, {{"mode", "mean"}})).value("y"), ones);
}

TEST_CASE("A linear map on patches equals the same map on the padded tensor") {
  weft::Random random(9);
  for (int round = 0; round < 16; ++round) {
    const std::int64_t channels = std::array{1, 3, 7, 24}[round % 4],
                       outputs = std::array{1, 10, 32, 70}[random.below(4)];
    const bool planar = round % 8 < 4, flatten = round % 5 == 0;
    const Tensor x = random_tensor(planar ? std::vector<std::int64_t>{3, channels, 5, 4}
                                          : std::vector<std::int64_t>{3, 5, 4, channels});
    Json nodes = grid_nodes(
        x, merged(random_geometry(random), {{"channels", planar ? "first" : "last"}, {"list_centres", true}}));
    INFO(nodes["grid"].dump() << " to " << outputs);
    nodes["rows"] = {{"type", "core.reshape"}, {"in", "y"}, {"shape", {0, 0, -1}}};
    nodes["viewed"] = {{"type", "core.linear"}, {"in", "grid"}, {"outputs", outputs}, {"flatten", flatten}};
    nodes["written"] = merged(nodes["viewed"], {{"in", "rows"}, {"share", "viewed"}});
    Probe probe(nodes);
    const Tensor y = probe.value("written"), seed = random_tensor(y.shape);
    CHECK(probe.value("viewed").shape == y.shape);
    check_close(probe.value("viewed"), y);
    const Tensors viewed = probe.gradients({{"viewed", seed}}, {"x"}),
                  written = probe.gradients({{"written", seed}}, {"x"});
    for (const char* name : {"x", "viewed.W", "viewed.b"}) check_close(viewed.at(name), written.at(name));
  }
}

TEST_CASE("A gradient that is mostly zero goes back through patches as any other does") {
  for (const auto& [channels, outputs] : {std::pair(32, 64), {23, 70}, {7, 150}}) {
    Json nodes =
        grid_nodes(random_tensor({2, 11, 13, channels}), {{"channels", "last"}, {"shape", "cylinder"}, {"radius", 2}});
    nodes["mapped"] = {{"type", "core.linear"}, {"in", "grid"}, {"outputs", outputs}};
    Probe probe(nodes);
    Tensor zeros = random_tensor({2, 11, 13, outputs}), tiny = zeros;
    for (std::size_t at = 0; at < zeros.data.size(); ++at) {
      if (std::abs(zeros.data[at]) < 0.94) zeros.data[at] = 0, tiny.data[at] = 1e-20;
    }
    const Tensors sparse = probe.gradients({{"mapped", zeros}}, {"x"}),
                  dense = probe.gradients({{"mapped", tiny}}, {"x"});
    for (const char* name : {"x", "mapped.W"}) check_close(sparse.at(name), dense.at(name));
  }
}

TEST_CASE("One image that is large enough for several threads gives what it gives in a batch") {
  const auto results = [](const Tensor& x) {
    Probe probe({{"x", constant(x)},
                 {"sums", {{"type", "structure.grid"}, {"in", "x"}, {"mode", "mean"}, {"radius", 9}}},
                 {"grid", {{"type", "structure.grid"}, {"in", "sums"}, {"channels", "last"}}},
                 {"y", {{"type", "core.linear"}, {"in", "grid"}, {"outputs", 40}}}});
    const Tensor y = probe.value("y");
    return std::array{y, probe.gradients({{"y", y}}, {"x"}).at("x")};
  };
  const Tensor batch = random_tensor({2, 8, 90, 80});
  const auto alone = results({{1, 8, 90, 80}, {batch.data.begin(), batch.data.begin() + std::ssize(batch.data) / 2}});
  auto together = results(batch);
  for (int which = 0; which < 2; ++which) {
    together[which].data.resize(alone[which].data.size());
    check_close(alone[which], together[which]);
  }
}

TEST_CASE("A grid that cannot be is refused with the cause") {
  const auto value = [](const Json& node) { return Probe(grid_nodes(random_tensor({1, 12}), node)).value("y"); };
  CHECK_THROWS_WITH(value({{"size", {3, 4}}, {"packing", "sparse_hexagonal"}}),
                    Says("a cuboid has no \"sparse_hexagonal\""));
  CHECK_THROWS_WITH(value({{"size", {5, 2}}}), Says("no multiple of the grid's 10 cells"));
  CHECK_THROWS_WITH(value({{"size", {3, 4}}, {"radius", 1.5}}), Says("not a whole number"));
  CHECK_THROWS_WITH(value({{"size", {3, 4}}, {"radius", 50000}}), Says("the limit is"));
  CHECK_THROWS_WITH(value(Json::object()), Says("\"size\""));
}
