#include "tests/engine/running.hpp"

using namespace weft::testing;

namespace {

const std::string line = R"("t": {"type": "core.linspace", "count": 5})";

}  // namespace

TEST_CASE("an error gives the file and place and node and shows the line with a caret") {
  CHECK(faults_of(R"({"weft": 1, // a comment, with "quotes"
"nodes": {"x": {"type": "core.random", "shape": [2], /* é */ "distribution": "nromal"}},
"stages": []})") == R"(test.json:2:78: node "x": unknown distribution "nromal"; did you mean "normal"?
  2 | "nodes": {"x": {"type": "core.random", "shape": [2], /* é */ "distribution": "nromal"}},
    |                                                                              ^^^^^^^^)");
}

TEST_CASE("faults of keys and links and shapes are all reported at once") {
  const std::string faults = faults_of(pipeline_of(line + R"(,
      "short": {"type": "core.linspace", "count": 4},
      "typo":  {"type": "core.linspace", "cuont": 4},
      "lost":  {"type": "core.mean", "in": "shrot"},
      "after": {"type": "core.mean", "in": "typo"},
      "mse":   {"type": "loss.mse", "in": ["t", "short"]})",
                                                   R"({"evaluate": ["mse", "after"]}, {"trian": "adam"})"));
  CHECK_THAT(faults, Says(R"(test.json:3:42: node "typo": unknown parameter "cuont"; did you mean "count"?)"));
  CHECK_THAT(faults, Says(R"(node "lost": unknown node "shrot"; did you mean "short"?)"));
  CHECK_THAT(faults, Says(R"(node "mse": "prediction" is [5] (from "t") but "target" is [4] (from "short"))"));
  CHECK_THAT(faults, Says(R"(did you mean "train"?)"));
  CHECK_THAT(faults, Says("\n4 errors"));
}

TEST_CASE("each kind of faulty node is refused with its cause") {
  const auto [node, cause] = GENERATE(table<std::string, std::string>({
      {R"({"type": "core.linspace"})", R"(core.linspace needs "count")"},
      {R"({"type": "core.linspace", "count": 2.5})", "must be a whole number, not 2.5"},
      {R"({"type": "core.linspace", "count": "9"})", R"(not the text "9")"},
      {R"({"type": "core.linspace", "count": 1})", "must be at least 2, not 1"},
      {R"({"type": "core.linspace", "count": 3, "count": 4})", R"(repeated key "count")"},
      {R"({"type": "core.linspace", "count": "$n"})", R"(unknown var "n")"},
      {R"({"type": "core.linspace", "count": "${1 / 0}"})", "not a finite number"},
      {R"({"type": "core.linspace", "count": 1e14})", "needs 364 TiB"},
      {R"({"type": "core.linspace", "count": 3, "in": "t"})", "too many inputs"},
      {R"({"type": "core.linspace", "count": 3, "repeat": 2})", "has none"},
      {R"({"type": "core.linspace", "count": 3,})", "a comma must be followed by another item"},
      {R"({"type": "core.linspace" "count": 3})", "is a comma missing?"},
      {R"({"type": "core.linspce"})", R"(did you mean "core.linspace"?)"},
      {R"({"type": "physics.spring"})", R"(no plugin "physics" is loaded; Weft looked in)"},
      {R"({"type": "core.mean"})", R"(the input "values" is not connected)"},
      {R"({"type": "core.mean", "in": {"value": "t"}})", R"(did you mean "values"?)"},
      {R"({"type": "core.mean", "in": "t.value"})", R"(unknown output "value")"},
      {R"({"type": "core.mean", "in": "x"})", "depends on its own output"},
      {R"({"type": "core.mean", "in": "x", "repeat": 0})", "connected to nothing but itself"},
      {R"({"type": "core.mean", "in": "t", "repeat": 100001})", "must be from 0 to 100000"},
      {R"({"type": "core.mean", "in": "t", "share": "t"})", R"(there is no core.mean called "t")"},
      {R"({"type": "core.gather", "in": ["t", "t"]})", R"("indices" must be i32, but "t" gives f32)"},
      {R"({"type": "core.multiply", "in": ["t", "t"]})", "a metric must be one number, but this is f32 [5]"},
      {R"({"type": "io.read_array", "file": "absent.npy"})", "absent.npy: no such file or folder"},
  }));
  CHECK_THAT(faults_of(pipeline_of(line + R"(, "x": )" + node, R"({"evaluate": "x"})")), Says(cause));
}

TEST_CASE("each kind of faulty stage is refused with its cause") {
  const std::string nodes = line + R"(, "w": {"type": "core.weight", "shape": [5]},
      "mse": {"type": "loss.mse", "in": ["w", "t"]}, "sgd": {"type": "optimizer.sgd", "in": "mse"},
      "wide": {"type": "optimizer.sgd", "in": "w"}, "parts": {"type": "core.split", "in": "w"},
      "splits": {"type": "core.split", "in": "t"}, "batch": {"type": "core.batches", "in": "splits"},
      "some": {"type": "core.gather", "in": ["t", "batch"]}, "mean": {"type": "core.mean", "in": "some"})";
  const auto [stage, cause] = GENERATE(table<std::string, std::string>({
      {R"({"train": "sgd"})", R"("epochs" is missing)"},
      {R"({"train": "mse", "epochs": 1})", "is not an optimizer"},
      {R"({"train": "wide", "epochs": 1})", "a loss must be one f32 number"},
      {R"({"train": "sgd", "epochs": 1, "freeze": "w"})", "depends on no weight that it may train"},
      {R"({"train": "sgd", "epochs": 1, "validate": "val"})", "nothing that it computes depends on batches"},
      {R"({"train": "sgd", "epochs": 1, "keep_best": {"max": "accuracy"}})", R"(unknown metric "accuracy")"},
      {R"({"run": "mse"})", "is not a writer"},
      {R"({"evaluate": "parts"})", "must be constant"},
      {R"({"evaluate": "mean"})", R"(the stage must say which split it is "on")"},
      {R"({"evaluate": "mean", "on": "tset"})", R"(did you mean "test"?)"},
      {R"({"load": "absent.safetensors"})", "absent.safetensors"},
  }));
  CHECK_THAT(faults_of(pipeline_of(nodes, stage)), Says(cause));
}

TEST_CASE("a document that is no pipeline of this version is refused") {
  CHECK_THAT(faults_of(""), Says("test.json:1:1: invalid JSON"));
  CHECK_THAT(faults_of("[1]"), Says(R"(begins with "weft": 1)"));
  CHECK_THAT(faults_of(R"({"weft": 2})"), Says("version 1, not 2"));
  CHECK_THAT(faults_of(R"({"weft": 1, "ndoes": {}, "stages": []})"), Says(R"(did you mean "nodes"?)"));
}

TEST_CASE("setting an unknown var or parameter is an error that names the option") {
  const std::string text = R"({"weft": 1, "vars": {"points": 5}, "nodes": {)" + line + R"(}, "stages": []})";
  CHECK(faults_of(text, {"pionts=3"}) == R"(--set pionts: unknown var "pionts"; did you mean "points"?)");
  CHECK_THAT(faults_of(text, {"t.cuont=3"}), Says(R"(--set t.cuont: node "t": unknown parameter)"));
  CHECK_THAT(faults_of(text, {"points"}), Says("NAME=VALUE"));
}

TEST_CASE("input past the limits of nesting and size is refused") {
  CHECK_THAT(faults_of(std::string(100000, '[')), Says("nest at most 64 deep"));
  CHECK_THAT(faults_of(R"({"weft": 1, "subgraphs": {"loop": {"nodes": {"a": {"type": "loop"}, "b": {"type": "loop"}}}},
                           "nodes": {"x": {"type": "loop"}}, "stages": []})"),
             Says(R"(does "loop" use itself?)"));
  CHECK_THAT(faults_of(R"({"weft": 1, "subgraphs": {"many": {"inputs": ["x"], "outputs": {"y": "m"},
                             "nodes": {"m": {"type": "core.mean", "in": "x", "repeat": 90000}}}},
                           "nodes": {"x": {"type": "many", "in": "x", "repeat": 90000}}, "stages": []})"),
             Says("at most 100000 nodes"));
  std::string vars = R"("v0": [1, 1])";
  for (int level = 1; level < 60; ++level)
    vars += weft::text(", \"v", level, "\": [\"$v", level - 1, "\", \"$v", level - 1, "\"]");
  CHECK_THAT(faults_of(R"({"weft": 1, "vars": {)" + vars + R"(}, "nodes": {}, "stages": []})"), Says("too large"));
}

TEST_CASE("few large nodes are refused as many small ones are") {
  const auto doubled = [](const std::string& name, const std::string& leaf) {
    std::string subgraphs = R"("s14": {"nodes": {"leaf": )" + leaf + "}}";
    for (int level = 0; level < 14; ++level) {
      const std::string inner = weft::text(R"(": {"type": "s)", level + 1, "\"}");
      subgraphs += weft::text(", \"s", level, R"(": {"nodes": {"a)", name, inner, ", \"b", name, inner, "}}");
    }
    return faults_of(R"({"weft": 1, "nodes": {"top": {"type": "s0"}}, "stages": [], "subgraphs": {)" + subgraphs +
                     "}}");
  };
  std::string zeros = "0";
  for (int count = 1; count < 2000; ++count) zeros += ", 0";
  CHECK_THAT(doubled("", R"({"type": "core.constant", "values": [)" + zeros + "]}"), Says("too large"));
  CHECK_THAT(doubled(std::string(2000, 'x'), R"({"type": "core.linspace", "count": 2})"), Says("too large"));
  CHECK_THAT(doubled("", R"({"type": "core.linspace", "cuont": 2})"), Says("unknown parameter"));
}

TEST_CASE("a step that cannot fit in memory is refused with its node and size") {
  CHECK_THAT(faults_of(pipeline_of(R"("x": {"type": "core.random", "shape": [2000000, 1]},
                                      "wide": {"type": "core.linear", "in": "x", "outputs": 2000000},
                                      "save": {"type": "io.write_array", "in": "wide", "file": "wide.npy"})",
                                   R"({"run": "save"})")),
             Says(R"(node "wide": with a tensor of the shape [2000000, 2000000], a step needs 14.6 TiB)"));
}
