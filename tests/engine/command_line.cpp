#include "tests/engine/running.hpp"
#include "tests/support/command.hpp"

using namespace weft::testing;

namespace {

const std::string fit =
    pipeline_of(R"("w": {"type": "core.weight", "shape": [3]}, "t": {"type": "core.linspace", "count": 3},
    "mse": {"type": "loss.mse", "in": ["w", "t"]}, "sgd": {"type": "optimizer.sgd", "in": "mse", "rate": 0.5})",
                R"({"train": "sgd", "epochs": 60}, {"evaluate": "mse"})");

}  // namespace

TEST_CASE("a run leaves its files in a folder of its own") {
  const TemporaryFolder folder;
  folder.write("fit.json", fit);
  const Finished first = run_weft({"run", "fit.json"}, folder.path());
  REQUIRE(first.status == 0);
  CHECK_THAT(first.out, Says("runs/fit-1/report.html"));
  CHECK(metric(folder / "runs/fit-1", "mse") < 1e-10);
  for (const char* file : {"history.csv", "weights.safetensors", "pipeline.json", "report.html"})
    CHECK(exists(folder / "runs/fit-1" / file));

  const std::string summary = contents(folder / "runs/fit-1/summary.json");
  CHECK(run_weft({"run", "fit.json", "--out", "runs/fit-1"}, folder.path()).status == 2);
  CHECK(contents(folder / "runs/fit-1/summary.json") == summary);

  REQUIRE(
      run_weft({"run", "--set", "sgd.rate=0", "fit.json", "--weights", "runs/fit-1/weights.safetensors"}, folder.path())
          .status == 0);
  CHECK(metric(folder / "runs/fit-2", "mse") == metric(folder / "runs/fit-1", "mse"));
}

TEST_CASE("bad usage and bad input exit with 2 before any work and a failed run with 1") {
  const TemporaryFolder folder;
  folder.write("fit.json", fit);
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {"rnu"},
                                             {"run"},
                                             {"run", "absent.json"},
                                             {"run", "fit.json", "--set", "t.count=4"},
                                             {"run", "fit.json", "--threads", "-1"},
                                             {"run", "fit.json", "--weights", "fit.json"}}) {
    const Finished refused = run_weft(arguments, folder.path());
    CHECK(refused.status == 2);
    CHECK(refused.out.empty());
    CHECK_FALSE(refused.err.empty());
  }
  CHECK_FALSE(exists(folder / "runs"));
  const Finished diverged = run_weft({"run", "fit.json", "--set", "sgd.rate=1e9", "--out", "bad"}, folder.path());
  CHECK(diverged.status == 1);
  CHECK_THAT(diverged.err, Says("at step"));
  CHECK_THAT(contents(folder / "bad/summary.json"), Says("\"failed\""));
  CHECK(exists(folder / "bad/weights.safetensors"));
}

TEST_CASE("check prints shapes and weights and memory and bench a time and neither writes anything") {
  const TemporaryFolder folder;
  folder.write("fit.json", fit);
  const Finished checked = run_weft({"check", "fit.json"}, folder.path());
  CHECK_THAT(checked.out, Says("f32 [3]") && Says("4 nodes, 3 weights, peak memory"));
  CHECK(Json::parse(run_weft({"bench", "fit.json", "--seconds", "0"}, folder.path()).out).at("seconds_per_step") > 0);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}
