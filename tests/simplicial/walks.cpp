#include <cmath>
#include <set>

#include "tests/simplicial/cases.hpp"

using namespace weft::testing;
using Numbers = std::vector<double>;

namespace {

const Lists kite{{0, 1, 2}, {1, 2, 3}, {3, 4}};

Json synthetic(const Json& walks, const Json& samples) {
  return {{"complex", node("delaunay", {}, {{"points", 400}, {"holes", {0.25, 0.75, 0.125, 0.75, 0.25, 0.125}}})},
          {"walks", node("synthetic_walks", {"complex"}, walks)},
          {"samples", node("samples", {"walks"}, samples)}};
}

/// The walk of each sample in a split.
std::multiset<double> walks_in(Probe& probe, const std::string& split) {
  const Tensor samples = probe.value("samples", "samples");
  std::multiset<double> walks;
  for (const double sample : probe.value("samples.splits", split).data)
    walks.insert(samples.data[5 * static_cast<int>(sample) + 3]);
  return walks;
}

}  // namespace

TEST_CASE("The flow of a path sums its steps") {
  for (const Case& one : cases("path_flow")) {
    INFO(one.name);
    const std::vector<int> path = one.params["path"];
    Json nodes = with_samples(with_complex(one), path.size() > 1 ? continued({path}) : Lists{{path[0], 0}});
    nodes["flow"] = node("flow", {"complex", "samples", "batch"});
    check_close(Probe(nodes).value("flow"), one.outputs.at("flow"));
  }
}

TEST_CASE("A sample asks for the last vertex among the neighbors of the one before") {
  for (const Case& one : cases("trajectory_sample")) {
    Json nodes = with_samples(with_complex(one), {one.params["trajectory"]});
    nodes["flow"] = node("flow", {"complex", "samples", "batch"});
    Probe probe(nodes);
    check_close(probe.value("flow"), one.outputs.at("flow"));
    check_close(by_vertex(probe, "next.mask", one.params["vertices"]), one.outputs.at("mask"));
    CHECK(probe.value("next").data[static_cast<int>(probe.value("next.target").data[0])] ==
          one.outputs.at("target").data[0]);
  }
}

TEST_CASE("Markov counts and projections match the reference") {
  for (const Case& one : cases("markov")) {
    Json nodes = with_samples(with_complex(one), continued(one.params["prefixes"]));
    nodes["training"] = node("walks", {"complex"}, {{"listed", as_texts(one.params["training"])}});
    nodes["counted"] = node("samples", {"training"}, {{"test", 0}});
    nodes["markov"] =
        node("markov", {"complex", "samples", "batch", "counted.known"}, {{"order", one.params["order"]}});
    Probe probe(nodes);
    check_close(by_vertex(probe, "markov", 6), one.outputs.at("probabilities"));
  }
  for (const Case& one : cases("projection")) {
    Json nodes = with_samples(with_complex(one), continued(one.params["prefixes"]));
    nodes["scores"] = node("projection", {"complex", "samples", "batch"}, {{"space", one.params["space"]}});
    Probe probe(nodes);
    check_close(by_vertex(probe, "scores", 6), one.outputs.at("scores"));
  }
}

TEST_CASE("With many holes and no triangles the harmonic projection is the one on cycles") {
  Lists edges;
  for (int vertex = 0; vertex < 40; ++vertex)
    edges.insert(edges.end(), {{vertex, (vertex + 1) % 40}, {vertex, (vertex + 7) % 40}});
  Json nodes = with_samples(with_complex(edges), {{0, 1, 8, 9, 10}, {5, 12, 11, 4}});
  for (const char* space : {"harmonic", "cycle"})
    nodes[space] = node("projection", {"complex", "samples", "batch"}, {{"space", space}});
  Probe probe(nodes);
  CHECK(std::ranges::max(probe.value("cycle").data) > 0.1);
  check_close(probe.value("harmonic"), probe.value("cycle"));
}

TEST_CASE("Without backtracking a walk turns round only at a dead end") {
  Json nodes = with_samples(with_complex(kite), {{1, 3, 1}, {2, 3, 4, 3}, {2, 3, 1}});
  nodes["markov"] = node("markov", {"complex", "samples", "batch", "samples.known"}, {{"backtrack", false}});
  Probe probe(nodes);
  check_close(by_vertex(probe, "markov", 5), {{3, 5}, {0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2.0 / 3, 0, 0, 1.0 / 3}});
}

TEST_CASE("Clues do not depend on the answer or on any test walk") {
  const TemporaryFolder folder;
  const auto clues = [&](const std::string& first, const std::string& tested, std::ptrdiff_t sample) {
    Json nodes = with_complex(kite);
    nodes["walks"] =
        node("walks", {"complex"},
             {{"listed", {first, "0 1 3 4", "2 1 3 2"}}, {"test", folder.write("test.txt", tested).string()}});
    nodes["samples"] = node("samples", {"walks"}, {{"val", 0}});
    nodes["clues"] = node("clues", {"complex", "samples", "samples.known"});
    const Tensor all = Probe(nodes).value("clues");
    const std::ptrdiff_t size = all.shape[1] * all.shape[2];
    return Numbers(all.data.begin() + sample * size, all.data.begin() + (sample + 1) * size);
  };
  CHECK(clues("0 1 3 4", "0 1 3 4", 0) == clues("0 1 3 2", "0 1 3 2", 0));
  CHECK(clues("0 1 3 4", "0 1 3 4", 3) == clues("0 1 3 4", "0 1 3 2", 3));
  CHECK(clues("0 1 3 4", "0 1 3 4", 3) != clues("0 1 3 2", "0 1 3 4", 3));
}

TEST_CASE("Every prefix of a walk stays on one side of the split") {
  Probe probe(synthetic({{"count", 100}}, {{"prefixes", true}}));
  const std::multiset<double> prefixes = walks_in(probe, "prefixes");
  CHECK(walks_in(probe, "train").size() == 60);
  CHECK(prefixes.size() > 600);
  for (const std::string split : {"val", "test"}) {
    CHECK(walks_in(probe, split).size() == 20);
    for (const double walk : walks_in(probe, split)) CHECK_FALSE(prefixes.contains(walk));
  }
  CHECK(walks_in(probe, "reversed") == walks_in(probe, "test"));
  Probe without_validation(synthetic({{"count", 100}}, {{"val", 0}}));
  CHECK(walks_in(without_validation, "test") == walks_in(probe, "test"));
}

TEST_CASE("The transfer test trains above the diagonal and tests below it") {
  Probe probe(synthetic({{"count", 60}, {"recipe", "transfer"}}, {{"val", 0}}));
  const Numbers points = probe.value("complex", "coordinates").data;
  const Numbers vertices = probe.value("walks", "vertices").data;
  const Numbers starts = probe.value("walks", "starts").data;
  for (const auto& [split, side] : {std::pair("train", 1), std::pair("test", -1)}) {
    CHECK(walks_in(probe, split).size() == 20);
    for (const double walk : walks_in(probe, split)) {
      const Numbers path(vertices.begin() + static_cast<int>(starts[static_cast<int>(walk)]),
                         vertices.begin() + static_cast<int>(starts[static_cast<int>(walk) + 1]));
      double furthest = 0;
      for (const double vertex : path)
        furthest = std::max(furthest,
                            side * (points[2 * static_cast<int>(vertex) + 1] - points[2 * static_cast<int>(vertex)]));
      CHECK(furthest > 0.5);
      CHECK(std::set(path.begin(), path.end()).size() == path.size());
    }
  }
}

TEST_CASE("The tutorial's walks are two shortest paths that meet in the middle range") {
  Json nodes = synthetic({{"count", 30}}, Json::object());
  nodes["complex"]["points"] = 80;
  Probe probe(nodes);
  const Numbers points = probe.value("complex", "coordinates").data;
  const int count = static_cast<int>(points.size() / 2);
  const auto length = [&](int a, int b) {
    return std::hypot(points[2 * a] - points[2 * b], points[2 * a + 1] - points[2 * b + 1]);
  };
  const Numbers edges = probe.value("complex", "edges").data;
  const std::vector<int> ends(edges.begin(), edges.end());
  std::vector<Numbers> distance(count, Numbers(count, 1e9));
  for (std::size_t end = 0; end < ends.size(); ++end)
    distance[ends[end]][ends[end ^ 1]] = length(ends[end], ends[end ^ 1]);
  for (int via = 0; via < count; ++via) {
    for (Numbers& from : distance) {
      for (int to = 0; to < count; ++to) from[to] = std::min(from[to], from[via] + distance[via][to]);
    }
  }
  const Numbers vertices = probe.value("walks", "vertices").data;
  const Numbers starts = probe.value("walks", "starts").data;
  for (int walk = 0; walk < 30; ++walk) {
    const std::vector<int> path(vertices.begin() + static_cast<int>(starts[walk]),
                                vertices.begin() + static_cast<int>(starts[walk + 1]));
    double total = 0;
    for (std::size_t step = 1; step < path.size(); ++step) total += length(path[step - 1], path[step]);
    CHECK(path.front() < count / 5);
    CHECK(path.back() >= 4 * count / 5);
    CHECK(std::ranges::any_of(path, [&](int middle) {
      return middle >= 2 * count / 5 && middle < count / 2 &&
             std::abs(distance[path[0]][middle] + distance[middle][path.back()] - total) < 1e-6;
    }));
  }
}

TEST_CASE("Walks are read in rows or in steps and checked against the complex") {
  const TemporaryFolder folder;
  const auto read = [&](const std::string& text) {
    Json nodes = with_complex(kite);
    nodes["walks"] = node("walks", {"complex"}, {{"train", folder.write("walks.txt", text).string()}});
    return Probe(nodes).value("walks", "vertices").data;
  };
  const Numbers expected{0, 1, 3, 2, 4, 3};
  CHECK(read("0 1 1 3\n2\n\n4 3\n") == expected);
  CHECK(read("0,1,3\n2,,\n4,3,\n") == expected);
  CHECK(read("walk,vertex\na,0\na,1\nb,2\na,3\nc,4\nc,3\n") == expected);
  CHECK_THROWS_WITH(read("0 1 3\n0 4\n"),
                    Says("walks.txt:2: vertices 0 and 4 follow each other, but no edge joins them"));
  CHECK_THROWS_WITH(read("0 1 7\n"), Says("walks.txt:1: the complex has no vertex \"7\""));
}

TEST_CASE("Samples of one complex are refused on another") {
  Json nodes = with_samples(with_complex(kite), {{0, 1, 3}});
  nodes["other"] = with_complex(Lists{{0, 1, 2}, {1, 2, 4}, {3, 4}})["complex"];
  nodes["flow"] = node("flow", {"other", "samples", "batch"});
  CHECK_THROWS_WITH(Probe(nodes).value("flow"), Says("of another complex"));
}

TEST_CASE("A vertex that only one walk visits is not asked for on a complex made from the walks") {
  Json nodes = with_samples(with_complex(kite), {{0, 1, 3}, {1, 3, 4}, {0, 2, 3}, {2, 3, 1}});
  nodes["samples"]["shared_only"] = true;
  CHECK(Probe(nodes).value("samples.splits", "train").data == Numbers{0, 2, 3});
}
