#include <cmath>
#include <numeric>

#include "tensors.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;

namespace {

/// A reference case's chain or graph as a node on `input`. A graph takes the node "links".
Json hop_node(const Json& given, const std::string& input) {
  const bool graph = given.contains("links");
  Json node{{"type", graph ? "structure.graph" : "structure.chain"},
            {"in", graph ? Json{input, "links"} : Json(input)},
            {"along", given["type"].get<std::string>() + "s"},
            {"variant", given["variant"] == "inverse" ? "reciprocal" : given["variant"]}};
  for (const char* name : {"hops", "self_scaling", "self_dependence", "bi_directional", "normalization"}) {
    if (given.contains(name)) node[name] = given[name];
  }
  if (given.contains("c")) node["restart"] = given["c"];
  return node;
}

Json link_nodes(const Json& given) {
  if (!given.contains("links")) return Json::object();
  Tensor pairs{{static_cast<std::int64_t>(given["links"].size()), 2}, {}};
  for (const Json& link : given["links"]) pairs.data.insert(pairs.data.end(), {link[0], link[1]});
  return {{"pairs", constant(pairs, true)},
          {"links",
           {{"type", "structure.links"}, {"in", "pairs"}, {"nodes", given["nodes"]}, {"directed", given["directed"]}}}};
}

void check_case(const Case& one) {
  INFO(one.name);
  Probe probe(
      merged(link_nodes(one.params), {{"x", constant(one.inputs.at("X"))},
                                      {"y", merged(hop_node(one.params, "x"), {{"matrix", one.outputs.contains("A")}})},
                                      {"dense", {{"type", "core.densify"}, {"in", "y.matrix"}}}}));
  check_close(probe.value("y"), one.outputs.at("Y"));
  if (one.outputs.contains("A")) check_close(probe.value("dense"), one.outputs.at("A"));
  if (!one.gradients.contains("X")) return;
  check_close(probe.gradients({{"y", one.seed_gradient.at("Y")}}, {"x"}).at("x"), one.gradients.at("X"));
}

Json heads() {
  return Json::parse(contents(source_path("pipelines/structure/rpn_head.json")), nullptr, true, true)["subgraphs"];
}

/// The two-way reciprocal chain on one column, by its definition.
std::vector<double> summed_walks(const std::vector<double>& x, const std::string& normalization) {
  const std::size_t length = x.size();
  const double row_power = normalization == "row" ? 1 : normalization == "row_column" ? 0.5 : 0;
  const double column_power = normalization == "none" ? 0 : 1 - row_power;
  std::vector<double> rows(length, std::pow(2, -row_power)), columns(length, std::pow(2, -column_power));
  rows.front() = rows.back() = columns.front() = columns.back() = 1;
  std::vector<double> power = x, next(length), sum(length);
  for (std::size_t hops = 1; hops < length; ++hops, std::swap(power, next)) {
    for (std::size_t at = 0; at < length; ++at) {
      next[at] = columns[at] *
                 ((at > 0 ? rows[at - 1] * power[at - 1] : 0) + (at + 1 < length ? rows[at + 1] * power[at + 1] : 0));
      sum[at] += next[at];
    }
  }
  return sum;
}

}  // namespace

TEST_CASE("Chains give the reference's values and matrices and gradients") {
  for (const Case& one : reference_cases("structural", "chain")) check_case(one);
}

TEST_CASE("Graphs give the reference's values and matrices and gradients") {
  for (const Case& one : reference_cases("structural", "graph")) check_case(one);
}

TEST_CASE("A long chain or large graph agrees with its sparse matrix in both directions") {
  constexpr std::int64_t size = 4100;
  const Tensor x = random_tensor({2, size}), seed = random_tensor({2, size}, 2);
  const Json chain{{"type", "structure.chain"}, {"in", "x"}},
      graph{{"type", "structure.graph"}, {"in", {"x", "links"}}};
  for (const Json& node : {merged(chain, {{"variant", "multi_hop"}, {"hops", 2}, {"normalization", "row"}}),
                           merged(chain, {{"variant", "accumulative"}, {"hops", 3}, {"bi_directional", true}}),
                           merged(graph, {{"self_dependence", true}, {"normalization", "row_column"}}),
                           merged(graph, {{"variant", "pagerank"}, {"hops", 2}})}) {
    INFO(node.dump());
    Probe probe(
        {{"x", constant(x)},
         {"pairs", {{"type", "core.random"}, {"shape", {6000, 2}}, {"distribution", "integers"}, {"high", size}}},
         {"links", {{"type", "structure.links"}, {"in", "pairs"}, {"nodes", size}}},
         {"y", merged(node, {{"along", "attributes"}, {"matrix", true}})}});
    const Tensor entries = triplets(probe, "y.matrix");
    check_close(probe.value("y"), times_matrix(x, entries, size));
    check_close(probe.gradients({{"y", seed}}, {"x"}).at("x"), times_matrix(seed, entries, size, true));
  }
}

TEST_CASE("The convolution that stands for a long two-way reciprocal chain equals the sum of powers") {
  constexpr std::int64_t length = 601;
  const Tensor x = random_tensor({length, 3}), seed = random_tensor({length, 3}, 2);
  for (const std::string normalization : {"none", "row", "column", "row_column"}) {
    INFO(normalization);
    Probe probe({{"x", constant(x)},
                 {"y",
                  {{"type", "structure.chain"},
                   {"in", "x"},
                   {"variant", "reciprocal"},
                   {"bi_directional", true},
                   {"normalization", normalization}}}});
    const Tensor y = probe.value("y"), columns = x.transposed();
    const std::vector<double> weights = summed_walks(std::vector<double>(length, 1), normalization);
    Tensor expected{columns.shape, {}};
    for (auto column = columns.data.begin(); column != columns.data.end(); column += length) {
      std::ranges::transform(summed_walks({column, column + length}, normalization), weights,
                             std::back_inserter(expected.data), std::divides());
    }
    check_close(y, expected.transposed(), 1e-6);
    const Tensor d_x = probe.gradients({{"y", seed}}, {"x"}).at("x");
    CHECK(std::inner_product(x.data.begin(), x.data.end(), d_x.data.begin(), 0.0) ==
          Approx(std::inner_product(y.data.begin(), y.data.end(), seed.data.begin(), 0.0)).margin(1e-5));
  }
}

TEST_CASE("A chain along attributes treats each sample as a chain of its own") {
  const Tensor x = random_tensor({19, 6, 5});
  const Json chain{{"type", "structure.chain"}, {"variant", "exponential"}};
  Probe probe({{"x", constant(x)},
               {"swapped", constant(x.permuted({1, 0, 2}))},
               {"samples", merged(chain, {{"in", "x"}, {"along", "attributes"}})},
               {"instances", merged(chain, {{"in", "swapped"}})}});
  check_close(probe.value("samples"), probe.value("instances").permuted({1, 0, 2}));
}

TEST_CASE("Structures that cannot be are refused with the cause") {
  const auto value = [](const Json& given) {
    return Probe(merged(link_nodes(given), {{"x", constant(random_tensor({3, 2}))}, {"y", hop_node(given, "x")}}))
        .value("y");
  };
  const Json graph{{"type", "instance"}, {"variant", "one_hop"}, {"directed", true}, {"nodes", 3}, {"links", {{0, 1}}}};
  CHECK_THROWS_WITH(value({{"type", "instance"}, {"variant", "accumulative"}, {"hops", 0}}), Says("at least 1"));
  CHECK_THROWS_WITH(value(merged(graph, {{"links", {{0, 1}, {1, 3}}}})), Says("link 1 names the node 3"));
  CHECK_THROWS_WITH(value(merged(graph, {{"nodes", 4}})), Says("the graph has 4 nodes"));
}

TEST_CASE("The RPN head gives the reference's values and gradients") {
  for (const Case& one : reference_cases("structural", "rpn_head")) {
    INFO(one.name);
    Json head{{"type", "rpn_graph_head"},
              {"in", {"x", "links"}},
              {"outputs", one.params["n"]},
              {"bias", false},
              {"instance", hop_node(one.params["instance"], "mapped")}};
    for (const char* name : {"channels", "expansion", "degree", "reconciliation", "rank", "remainder"}) {
      if (one.params.contains(name)) head[name] = one.params[name];
    }
    if (one.params.contains("attribute")) head["attribute"] = hop_node(one.params["attribute"], "x");
    Probe probe(merged(link_nodes(one.params["instance"]), {{"x", constant(one.inputs.at("X"))}, {"head", head}}),
                {.subgraphs = heads()});
    // The reference holds each channel's factors in one row: [outputs, rank], then [rank, expanded].
    const auto as_weights = [&](const Tensors& given) {
      const std::vector<double>& w = given.at("w").data;
      if (!head.contains("rank")) return Tensors{{"head/mapped.W", Tensor{{2, 3}, w}.transposed()}};
      Tensor outer{{2, 2, 2}, {}}, inner{{4, 12}, {}};
      for (std::size_t at = 0; at < w.size(); ++at) (at % 28 < 4 ? outer : inner).data.push_back(w[at]);
      return Tensors{{"head/mapped.W", outer.permuted({0, 2, 1})},
                     {"head/narrowed[0].W", inner.transposed()},
                     {"head/rest[0].W", given.at("w_remainder").transposed()}};
    };
    for (const auto& [name, value] : as_weights(one.weights)) probe.set_weight(name, value);
    check_close(probe.value("head"), one.outputs.at("Y"));
    const Tensors gradients = probe.gradients({{"head", one.seed_gradient.at("Y")}}, {"x"});
    check_close(gradients.at("x"), one.gradients.at("X"));
    for (const auto& [name, value] : as_weights(one.gradients)) check_close(gradients.at(name), value);
  }
}

TEST_CASE("An RPN head without a graph takes a grid and keeps its input as the remainder") {
  const Json mean{{"type", "structure.grid"}, {"in", "x"}, {"size", {1, 3}}, {"mode", "mean"}};
  Probe probe(
      {{"x", constant({{1, 3}, {2, 4, 12}})},
       {"y", {{"type", "rpn_head"}, {"in", "x"}, {"outputs", 3}, {"attribute", mean}, {"remainder", "identity"}}}},
      {.subgraphs = heads()});
  probe.set_weight("y/head/mapped.W", {{3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1}});
  check_close(probe.value("y"), {{1, 3}, {5, 10, 20}});
}

TEST_CASE("A structure's matrix is written in the Matrix Market format") {
  const TemporaryFolder folder;
  Json pipeline = Json::parse(R"({"weft": 1, "stages": [{"run": ["write"]}], "nodes": {
      "x": {"type": "core.random", "shape": [3, 2]},
      "chain": {"type": "structure.chain", "in": "x", "self_scaling": 0.5},
      "write": {"type": "structure.write_matrix", "in": "chain.matrix"}}})");
  folder.write("chain.json", pipeline.dump());
  const Finished forgotten = run_weft({"run", "chain.json", "--out", "forgotten"}, folder.path());
  CHECK(forgotten.status == 2);
  CHECK_THAT(forgotten.err, Says("\"matrix\": true"));
  REQUIRE(run_weft({"run", "chain.json", "--set", "chain.matrix=true", "--out", "run"}, folder.path()).status == 0);
  CHECK(contents(folder / "run/matrix.mtx") ==
        "%%MatrixMarket matrix coordinate real general\n3 3 5\n1 1 0.5\n1 2 1\n2 2 0.5\n2 3 1\n3 3 0.5\n");
}
