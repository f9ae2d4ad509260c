#include "engine/pipeline/vars.hpp"
#include "tests/engine/running.hpp"

using namespace weft::testing;
namespace engine = weft::engine;

namespace {

std::string expanded(const std::string& json) {
  engine::Vars vars;
  for (const engine::Json& var :
       engine::parse_json(source_of(R"({"n": 6, "name": "$n", "on": true, "none": null})")).items)
    vars[var.key] = var;
  engine::Allowance allowance;
  return engine::substitute(engine::parse_json(source_of(json)), vars, allowance).dump();
}

const char* const doubling = R"("double": {"inputs": ["x"], "vars": {"by": 2, "half": "$by / 2"},
    "nodes": {"sum": {"type": "core.add", "in": ["x", "x"], "factors": ["$half", "$half"]}},
    "outputs": {"y": "sum", "before": "x"}})";

}  // namespace

TEST_CASE("vars give values and arithmetic and text") {
  CHECK(expanded(R"(["$n", "$on", "$none", "$name"])") == R"([6, true, null, "$n"])");
  CHECK(expanded(R"json(["$n * 2 + 1", "${-(n - 8) * 3}", "$n / 4", "${n % 4}", "${max(1, floor($n / 4), 0)}"])json") ==
        "[13, 6, 1.5, 2, 1]");
  CHECK(expanded(R"(["a${n}b${n + 1}", "$$n", "5 $", "${name}!"])") == R"(["a6b7", "$n", "5 $", "$n!"])");
  CHECK_THROWS_WITH(expanded(R"("$name/train.txt")"), Says(R"(write "${name}...")"));
}

TEST_CASE("a match expands only the branch that it takes") {
  CHECK(expanded(R"({"$match": "$on", "true": "$n", "false": "$unknown"})") == "6");
  CHECK(expanded(R"({"$match": "$none", "null": 1, "else": 2})") == "1");
  CHECK(expanded(R"({"$match": "$n", "null": 1, "else": 2})") == "2");
  CHECK_THROWS_WITH(expanded(R"({"$match": "$n", "1": 1, "2": 2})"), Says(R"(unknown n "6")"));
}

TEST_CASE("subgraphs take parameters and repeat and may be skipped") {
  const std::string text = std::string(R"({"weft": 1, "vars": {"times": 3}, "subgraphs": {)") + doubling + R"(},
    "nodes": {"one": {"type": "core.constant", "values": 1},
              "many": {"type": "double", "in": "one", "repeat": "$times"},
              "fivefold": {"type": "double", "in": {"x": "many"}, "by": 5}},
    "stages": [{"evaluate": ["many", "fivefold", "fivefold.before", "fivefold/sum"]}]})";
  const Ran ran = run(text);
  CHECK(ran.metric("many") == 8);
  CHECK(ran.metric("fivefold") == 40);
  CHECK(ran.metric("fivefold.before") == 8);
  CHECK(ran.metric("fivefold/sum") == 40);
  CHECK(run(text, {"times=0", "fivefold.by=7"}).metric("fivefold") == 7);
}

TEST_CASE("paths are relative to the file that holds them and the stored pipeline runs from anywhere") {
  const TemporaryFolder folder;
  folder.write("lib/data.csv", "2\n4\n");
  folder.write("own $n/data.csv", "10\n30\n");
  folder.write("lib/blocks.json",
               R"({"weft": 1, "subgraphs": {"average": {"vars": {"folder": "."}, "outputs": {"y": "mean"},
    "nodes": {"data": {"type": "io.read_array", "file": "${folder}/data.csv"}, "mean": {"type": "core.mean", "in": "data"}}}}})");
  const auto file =
      folder.write("main.json", R"({"weft": 1, "import": ["lib/blocks.json"], "vars": {"where": "own $$n"},
    "nodes": {"theirs": {"type": "average"}, "ours": {"type": "average", "folder": "$where"}},
    "stages": [{"evaluate": ["theirs", "ours"]}]})");
  const Ran first = run(setup_of(engine::read_source(std::filesystem::relative(file))));
  CHECK(first.metric("theirs") == 3);
  CHECK(first.metric("ours") == 20);
  CHECK(run(first.outcome.pipeline_json).outcome.metrics == first.outcome.metrics);

  const Ran changed = run(
      setup_of(engine::read_source(file), {"theirs.folder=" + std::filesystem::relative(folder / "own $n").string()}));
  CHECK(changed.metric("theirs") == 20);
  const auto moved = folder.write("a/b/pipeline.json", changed.outcome.pipeline_json);
  CHECK(run(setup_of(engine::read_source(moved))).metric("theirs") == 20);
}

TEST_CASE("a node that no stage needs never opens its file") {
  CHECK(faults_of(pipeline_of(R"("x": {"type": "io.read_array", "file": "absent.npy"}, "gone": null)")).empty());
}

TEST_CASE("a file name that looks like a number is taken as it was typed") {
  const std::string text = pipeline_of(R"("x": {"type": "io.read_array"})", R"({"evaluate": "x"})");
  CHECK_THAT(faults_of(text, {"x.file=1.50"}), Says("1.50: no such file"));
}
