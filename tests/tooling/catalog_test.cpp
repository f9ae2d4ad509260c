#include "engine/pipeline/json.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;
namespace engine = weft::engine;
namespace fs = std::filesystem;

namespace {

/// Validates the documents against the schema of the built plugins and the SDK's examples.
Finished validate(const std::vector<std::string>& documents) {
  const TemporaryFolder folder;
  folder.write("schema.json", run_weft({"schema", "--plugins", build_path("tests/tooling/examples")}).out);
  std::vector<std::string> command{
      "/usr/bin/python3", "-m", "jsonschema", "--error-format", "refused {file_name} {error.json_path}\n",
      "schema.json"};
  for (std::size_t index = 0; index < documents.size(); ++index) {
    const std::string name = std::to_string(index) + ".json";
    folder.write(name, engine::parse_json(source_of(documents[index])).dump());
    command.insert(command.end(), {"-i", name});
  }
  return run_program(command, folder.path());
}

std::string pipeline_with(const std::string& node, const std::string& stage = "") {
  return R"({"weft": 1, "nodes": {"it": )" + node + R"(}, "stages": [)" + stage + "]}";
}

}  // namespace

TEST_CASE("the node reference is not stale") {
  INFO("Run ./dev build node_reference");
  const Finished generated =
      run_program({"env", "-u", "WEFT_PLUGIN_PATH", build_path("bin/weft"), "nodes", "--markdown"});
  const bool same = generated.out == contents(source_path("docs/nodes.md"));
  CHECK(same);
}

TEST_CASE("weft nodes lists the types and explains one") {
  CHECK_THAT(run_weft({"nodes"}).out, Says("core.linear") && Says("loss.mse"));
  CHECK_THAT(run_weft({"nodes", "loss"}).out, !Says("core.linear") && Says("loss.mse"));
  const std::string page =
      run_weft({"nodes", "example.positive_linear", "--plugins", build_path("tests/tooling/examples")}).out;
  CHECK_THAT(page, Says("f32 [samples, features]") && Says("integer, at least 1; by default 1") && Says("[5, 6]"));
  const Finished misspelt = run_weft({"nodes", "core.linaer"});
  CHECK(misspelt.status == 2);
  CHECK_THAT(misspelt.err, Says("core.linear"));
}

TEST_CASE("weft nodes gives programs the declarations and the broken libraries as JSON") {
  const engine::Json catalog = engine::parse_json(source_of(
      run_weft({"nodes", "loss.mse", "--json", "--plugins", build_path("tests/tooling/broken_version")}).out));
  const engine::Json& mse = catalog.at("nodes").items.at(0);
  CHECK(mse.at("inputs").items.at(1).at("name").text == "target");
  CHECK(mse.at("differentiable").as_flag(""));
  CHECK_THAT(catalog.at("broken").items.at(0).at("cause").text, Says("ABI version 99"));
}

TEST_CASE("a JSON Schema validator accepts every shipped pipeline") {
  std::vector<std::string> documents{
      contents(source_path("sdk/examples/pipeline.json")),
      pipeline_with(R"({"type": "core.linspace", "count": {"$match": "$size", "small": 5, "else": "$n * 2"}})")};
  for (const fs::path& file : fs::recursive_directory_iterator(source_path("pipelines"))) {
    if (file.extension() != ".json" || engine::parse_json(engine::read_source(file)).find("pipeline") != nullptr)
      continue;
    UNSCOPED_INFO(documents.size() << ".json is " << file);
    documents.push_back(contents(file));
  }
  const Finished finished = validate(documents);
  INFO(finished.err);
  CHECK(finished.status == 0);
  CHECK(documents.size() > 10);
}

TEST_CASE("a JSON Schema validator rejects each kind of mistake") {
  const std::vector<std::string> documents{
      pipeline_with(R"({"type": "core.linspcae", "count": 5})"),
      pipeline_with(R"({"type": "core.linspace"})"),
      pipeline_with(R"({"type": "core.linspace", "count": "many"})"),
      pipeline_with(R"({"type": "core.linspace", "count": 5, "colour": 1})"),
      pipeline_with(R"({"type": "core.linspace", "count": {"$match": "$size", "small": true}})"),
      pipeline_with(R"({"$match": "$kind", "else": {"type": "core.activation", "in": "x", "function": "tahn"}})"),
      pipeline_with(R"({"type": "loss.mse", "in": {"prediction": "a", "goal": "b"}})"),
      pipeline_with(R"({"type": "optimizer.adam", "in": "loss", "schedule": {"knid": "cosine"}})"),
      pipeline_with(R"({"type": "example.lion", "in": "loss", "rate": -1})"),
      pipeline_with("null", R"({"train": "adam"})"),
      pipeline_with("null", R"({"evaluate": "mse", "split": "test"})")};
  const Finished finished = validate(documents);
  for (std::size_t index = 0; index < documents.size(); ++index) {
    CHECK_THAT(finished.err, Says("refused " + std::to_string(index) + ".json"));
  }
}
