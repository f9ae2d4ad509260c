#include <weft/support/strings.hpp>

#include <sstream>

#include "engine/picture/layers.hpp"
#include "engine/pipeline/json.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;
namespace engine = weft::engine;

namespace {

constexpr const char* pipeline = R"({"weft": 1, "vars": {"epochs": 7},
  "subgraphs": {"block": {"inputs": ["x"], "outputs": {"y": "second"},
    "nodes": {"first": {"type": "core.bias", "in": "x"}, "second": {"type": "core.bias", "in": "first"}}}},
  "nodes": {"<x> \"1\"": {"type": "core.random", "shape": [4, 2]},
            "deep": {"type": "block", "in": "<x> \"1\"", "repeat": 3},
            "mse": {"type": "loss.mse", "in": ["deep", "<x> \"1\""]}, "sgd": {"type": "optimizer.sgd", "in": "mse"}},
  "stages": [{"train": "sgd", "epochs": "$epochs"}]})";

}  // namespace

TEST_CASE("the graph folds repeats and keeps names as text and is the report's picture") {
  const TemporaryFolder folder;
  folder.write("p.json", pipeline);
  const std::string dot = run_weft({"graph", "p.json"}, folder.path()).out;
  CHECK_THAT(dot, Says("deep/first × 3") && Says(R"(<x> \"1\")") && Says("n0 -> n3") && !Says("n2 -> n1"));
  const std::string svg = run_weft({"graph", "p.json", "--svg"}, folder.path()).out;
  CHECK_THAT(svg, Says("&lt;x&gt;") && !Says("<x>"));
  run_weft({"run", "p.json", "--out", "run"}, folder.path());
  const bool shown =
      contents(folder / "run/report.html").find(weft::data_uri("image/svg+xml", svg)) != std::string::npos;
  CHECK(shown);
}

TEST_CASE("in a layout all arrows point down and no boxes overlap") {
  engine::Diagram diagram;
  std::vector<double> widths;
  for (int box = 0; box < 40; ++box) {
    diagram.boxes.push_back({.sources = box < 5 ? std::vector<int>() : std::vector{box * 7 % 5, box / 2 + 2}});
    widths.push_back(50 + box * 13 % 60);
  }
  const std::vector<engine::Vertex> vertices = engine::place_in_layers(diagram, widths);
  int faults = 0;
  for (const engine::Vertex& one : vertices) {
    for (const int upper : one.above) faults += vertices[upper].layer != one.layer - 1 ? 1 : 0;
    for (const engine::Vertex& other : vertices) {
      const bool overlap = std::abs(one.centre - other.centre) <= (one.width + other.width) / 2;
      faults += &one != &other && one.layer == other.layer && overlap ? 1 : 0;
    }
  }
  CHECK(faults == 0);
}

TEST_CASE("a trace has each call and changes no result") {
  const TemporaryFolder folder;
  folder.write("p.json", pipeline);
  run_weft({"run", "p.json", "--out", "plain"}, folder.path());
  CHECK_THAT(run_weft({"run", "p.json", "--out", "traced", "--trace"}, folder.path()).out,
             Says("deep[2]/second") && Says("backward ms"));
  CHECK(contents(folder / "plain/weights.safetensors") == contents(folder / "traced/weights.safetensors"));
  CHECK(!std::filesystem::exists(folder / "plain/trace.json"));
  const engine::Json trace = engine::parse_json(engine::read_source(folder / "traced/trace.json"));
  for (const char* activity : {"deep[0]/first backward", "sgd forward"}) {
    CHECK(std::ranges::count_if(trace.at("traceEvents").items, [&](const engine::Json& event) {
            return event.at("name").text == activity && event.at("dur").number >= 0;
          }) == 7);
  }
}

TEST_CASE("the trace of a long run is bounded") {
  const TemporaryFolder folder;
  folder.write("p.json", pipeline);
  run_weft({"run", "p.json", "--out", "run", "--trace", "--set", "epochs=50000", "--threads", "1"}, folder.path());
  CHECK(std::filesystem::file_size(folder / "run/trace.json") < 12'000'000);
}

TEST_CASE("each pipeline that weft init copies is valid where it lands") {
  std::istringstream listing(run_weft({"init"}).out);
  int count = 0;
  for (std::string line; std::getline(listing, line); ++count) {
    const std::filesystem::path name = line.substr(0, line.find(' '));
    const TemporaryFolder folder;
    run_weft({"init", name}, folder.path());
    const Finished checked = run_weft({"check", name.filename().string() + ".json"}, folder.path());
    INFO(name << checked.err);
    CHECK(checked.status == 0);
  }
  CHECK(count >= 10);
}

TEST_CASE("weft init and weft plugin new overwrite nothing") {
  const TemporaryFolder folder;
  folder.write("blocks.json", "mine");
  CHECK(run_weft({"init", "synthetic"}, folder.path()).status == 2);
  CHECK(contents(folder / "blocks.json") == "mine");
  CHECK(!std::filesystem::exists(folder / "synthetic.json"));
  REQUIRE(run_weft({"plugin", "new", "own"}, folder.path()).status == 0);
  folder.write("own/swish.cpp", "mine");
  for (const char* name : {"own", "core", "../own", "a.b"})
    CHECK(run_weft({"plugin", "new", name}, folder.path()).status == 2);
  CHECK(contents(folder / "own/swish.cpp") == "mine");
}
