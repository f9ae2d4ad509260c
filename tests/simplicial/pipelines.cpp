#include <weft/support/safetensors.hpp>
#include <weft/support/table.hpp>

#include "tests/simplicial/cases.hpp"
#include "tests/support/command.hpp"

using namespace weft::testing;
using Words = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

/// Runs shipped pipelines, each into a new folder.
class Runs {
 public:
  fs::path operator()(const std::string& pipeline, const Words& settings = {}, const Words& options = {}) {
    const fs::path out = folder / std::to_string(++count_);
    Words arguments{"run", source_path("pipelines/trajectories") / pipeline, "--out", out};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    arguments.insert(arguments.end(), options.begin(), options.end());
    const Finished finished = run_weft(arguments);
    INFO(finished.err);
    REQUIRE(finished.status == 0);
    return out;
  }

  /// The means of the metrics over the seeds from 0.
  std::map<std::string, double> means(const std::string& pipeline, const Words& settings, int seeds,
                                      const Words& metrics) {
    std::map<std::string, double> sums;
    for (int seed = 0; seed < seeds; ++seed) {
      const fs::path run = (*this)(pipeline, settings, {"--seed", std::to_string(seed)});
      for (const std::string& name : metrics) sums[name] += metric(run, name) / seeds;
    }
    return sums;
  }

  const TemporaryFolder folder;

 private:
  int count_ = 0;
};

const std::string sample = source_path("pipelines/trajectories/sample").string();

}  // namespace

TEST_CASE("Training SCoNe follows the reference step for step") {
  for (const Case& one : cases("scone_training")) {
    INFO(one.name);
    const Json& settings = one.params;
    const Json layer = node("scone_layer", {}, {{"channels", settings["hidden"]}, {"repeat", settings["layers"]}});
    Json nodes =
        with_network(with_samples(with_complex(one), settings["trajectories"]), "crops", layer, settings["layers"]);
    nodes["adam"] =
        node("optimizer.adam", {"loss"},
             {{"rate", settings["lr"]}, {"beta2", settings["betas"][1]}, {"weight_decay", settings["weight_decay"]}});
    const Json stage{{"train", "adam"}, {"epochs", settings["steps"]}};
    const Json pipeline{{"weft", 1}, {"nodes", nodes}, {"stages", Json::array({stage})}};
    weft::Safetensors start;
    for (const auto& [name, value] : one.weights) {
      const std::vector<float> floats(value.data.begin(), value.data.end());
      start.arrays.push_back({weight_name(name), weft::Array::copy_of(floats.data(), value.shape)});
    }
    Runs runs;
    const fs::path run =
        runs(runs.folder.write("train.json", pipeline.dump()), {},
             {"--weights", runs.folder.write("start.safetensors", weft::serialise_safetensors(start))});
    const weft::Safetensors end = weft::parse_safetensors(contents(run / "weights.safetensors"), "weights");
    for (const auto& [name, value] : one.weights) {
      const auto trained = weft::find_array(end.arrays, weight_name(name))->values<float>();
      check_close({value.shape, {trained.begin(), trained.end()}}, one.outputs.at(name), 1e-4);
    }
  }
}

TEST_CASE("The tutorial reaches its accuracy and beats counting on reversed walks") {
  const auto mean = Runs().means("synthetic.json", {}, 3,
                                 {"test/accuracy", "reversed/accuracy", "markov2/reversed_accuracy", "betti1"});
  CHECK(mean.at("test/accuracy") >= 0.62);
  CHECK(mean.at("reversed/accuracy") > mean.at("markov2/reversed_accuracy"));
  CHECK(mean.at("betti1") == Approx(2));
}

TEST_CASE("SCoNe trains to the same bits on any number of threads") {
  Runs runs;
  const auto weights = [&](const char* threads) {
    return contents(runs("synthetic.json", {"epochs=1", "layers=3", "channels=7"}, {"--threads", threads}) /
                    "weights.safetensors");
  };
  CHECK(weights("1") == weights("3"));
}

TEST_CASE("The best model beats order-2 counting on both kinds of synthetic walks") {
  for (const char* pipeline : {"synthetic.json", "paper.json"}) {
    const auto mean = Runs().means(pipeline, {"model=best", "points=400"}, 5, {"test/accuracy", "markov2/accuracy"});
    CHECK(mean.at("test/accuracy") > mean.at("markov2/accuracy"));
  }
}

TEST_CASE("On the ocean drifters the default model reaches its accuracy") {
  const auto data = shared_data("ocean_drifters");
  if (!data) return;
  const Words settings{"complex=" + data->string(), "train=" + (*data / "trajectories.txt").string()};
  const auto mean = Runs().means("from_files.json", settings, 30, {"test/accuracy", "markov/accuracy"});
  CHECK(mean.at("test/accuracy") >= 0.62);
  CHECK(mean.at("markov/accuracy") == Approx(0.44).margin(0.03));
}

TEST_CASE("Saved weights predict new walks step after step under their own names") {
  for (const std::string model : {"model=best", "model=scone"}) {
    Runs runs;
    const Words settings{model, "predict=" + sample + "/new.txt", "steps=3", "top=1"};
    const auto with = [&](const std::string& setting) {
      Words all = settings;
      all.push_back(setting);
      return all;
    };
    const fs::path trained = runs("from_files.json", with("epochs=5"));
    const fs::path loaded = runs("from_files.json", with("epochs=0"), {"--weights", trained / "weights.safetensors"});
    CHECK(contents(loaded / "predictions.csv") == contents(trained / "predictions.csv"));
    CHECK(metric(loaded, "step_1/accuracy") == Approx(metric(loaded, "test/accuracy")));
    const weft::Table table = weft::read_table(loaded / "predictions.csv", {.names = {"walk", "step"}});
    REQUIRE(table.rows() == 3 * (3 + 40));
    CHECK(table.text(0, table.column({"walk"})) == "new.txt:1");
    CHECK(table.text(0, table.column({"from"})) == "B2");
    CHECK(table.text(1, table.column({"from"})) == table.text(0, table.column({"vertex"})));
  }
}

TEST_CASE("Tracks across the date line give predictions near it") {
  Runs runs;
  const fs::path run = runs("from_tracks.json", {"hidden=2"});
  CHECK(metric(run, "test/accuracy") > 2 * metric(run, "uniform/accuracy"));
  CHECK(metric(run, "step_2/accuracy") > metric(run, "uniform/accuracy"));
  const weft::Table table = weft::read_table(run / "predictions.csv", {.names = {"walk", "step"}});
  for (const double longitude : table.numbers(table.column({"lon"}))) CHECK(std::abs(longitude) > 155);
}

TEST_CASE("An exported complex reads back and its boundary matrix is in Matrix Market form") {
  Runs runs;
  const fs::path first = runs("hodge.json", {"complex=" + runs.folder.write("kite.txt", "p q r\nr s\n").string()});
  CHECK(contents(first / "B2.mtx") ==
        "%%MatrixMarket matrix coordinate integer general\n4 1 3\n1 1 1\n2 1 -1\n3 1 1\n");
  const fs::path drawn = runs("hodge.json");
  for (const fs::path& exported : {first, drawn}) {
    const fs::path again = runs("hodge.json", {"complex=" + exported.string()});
    for (const char* file : {"B1.mtx", "B2.mtx", "vertices.csv"})
      CHECK(contents(again / file) == contents(exported / file));
  }
}
