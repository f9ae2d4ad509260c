#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;

namespace {

/// A run of a shipped pipeline, which must succeed.
struct Run {
  Run(const std::string& pipeline, const std::vector<std::string>& settings, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(),
                     {"run", source_path("pipelines/structure/" + pipeline), "--out", folder / "run"});
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    const Finished finished = run_weft(arguments);
    INFO(finished.err);
    REQUIRE(finished.status == 0);
  }

  double operator[](const std::string& name) const { return metric(folder / "run", name); }
  std::string file(const std::string& name) const { return contents(folder / "run" / name); }

  TemporaryFolder folder;
};

}  // namespace

TEST_CASE("The patches pipeline writes the contract's shapes and three pictures an image") {
  const Run padding("patches.json", {"batch=2"}), sums("patches.json", {"batch=2", "mode=aggregation"});
  CHECK_THAT(padding.file("output.npy").substr(0, 128), Says("(2, 1024, 3, 49"));
  CHECK_THAT(sums.file("output.npy").substr(0, 128), Says("(2, 1024, 3"));
  CHECK(sums.file("output.npy").size() == 128 + 2 * 3072 * 4);
  CHECK_THAT(sums.file("report.html"), Says("Image 1"));
}

TEST_CASE("Patches that outgrow the cache equal those of a small batch") {
  const std::string few = Run("patches.json", {"batch=3"}).file("output.npy");
  const std::string many = Run("patches.json", {"batch=112"}).file("output.npy");
  CHECK(many.compare(128, few.size() - 128, few, 128) == 0);
}

TEST_CASE("The patches pipeline packs real images of every format") {
  const auto images = shared_data("images");
  if (!images) return;
  for (const auto& [name, shape] : {std::pair("cifar10_test100.bin", "(100, 1024, 3"),
                                    {"chelsea.png", "(1, 135300, 3"},
                                    {"rocket.jpg", "(1, 273280, 3"},
                                    {"chessboard_GRAY_U8.npy", "(1, 40000, 1"}}) {
    const Run run("patches.json", {"input=" + (*images / name).string(), "mode=aggregation"});
    CHECK_THAT(run.file("output.npy").substr(0, 128), Says(shape));
  }
}

TEST_CASE("Padding that cannot fit in memory is refused with its size") {
  const Finished finished = run_weft({"check", source_path("pipelines/structure/patches.json"), "--set", "batch=1",
                                      "--set", "images.size=1024", "--set", "radius=300"});
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Says("TiB"));
}

TEST_CASE("The image classifier learns the generated figures") {
  const Run run("classify_images.json", {"epochs=4", "batch=24", "data.count=3000"});
  CHECK(run["test/accuracy"] > 0.7);
  CHECK(std::ranges::count(run.file("confusion.csv"), '\n') == 11);
}

TEST_CASE("The classifiers give the same bits on any number of threads") {
  for (const auto& [pipeline, setting] :
       {std::pair("classify_images.json", "data.count=150"), {"classify_nodes.json", "hops=4"}}) {
    const Run one(pipeline, {"epochs=2", setting}, {"--threads", "1"}),
        three(pipeline, {"epochs=2", setting}, {"--threads", "3"});
    CHECK((one.file("weights.safetensors") == three.file("weights.safetensors")));
  }
}

TEST_CASE("The node classifier does better with the links than without") {
  const Run linked("classify_nodes.json", {"epochs=100"}), alone("classify_nodes.json", {"epochs=100", "hops=0"});
  CHECK(linked["test/accuracy"] > alone["test/accuracy"] + 0.1);
  CHECK(std::ranges::count(linked.file("predictions.csv"), '\n') == 2709);
}

TEST_CASE("The node classifier beats the published graph convolution on Cora") {
  const auto cora = shared_data("cora");
  if (cora) CHECK(Run("classify_nodes.json", {"data=" + cora->string()})["test/accuracy"] > 0.815);
}

TEST_CASE("The forecast of generated tracks beats the last value and linear extrapolation") {
  const Run run("forecast_series.json", {"epochs=8"});
  CHECK(run["test/error"] < run["test/extrapolation_error"]);
  CHECK(run["test/extrapolation_error"] < run["test/last_value_error"]);
  CHECK(std::ranges::count(run.file("forecast_next.csv"), '\n') == 201);
}

TEST_CASE("The forecast of held-out storms beats the last value and linear extrapolation") {
  const auto storms = shared_data("tracks/atlantic_storms.csv");
  if (!storms) return;
  const Run run("forecast_series.json", {"data=" + storms->string(), "epochs=5"});
  CHECK(run["test/error"] < run["test/extrapolation_error"]);
  CHECK(run["test/error"] < run["test/last_value_error"] / 3);
}
