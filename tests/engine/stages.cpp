#include <cmath>

#include "tests/engine/running.hpp"

using namespace weft::testing;

namespace {

/// The loss is (a + b - 4)^2, from a = b = 0, so that one step at the rate r adds 8 r to each.
const std::string pair_of_weights = R"(
  "a": {"type": "core.weight", "shape": [1], "deviation": 0}, "b": {"type": "core.weight", "shape": [1], "deviation": 0},
  "sum": {"type": "core.add", "in": ["a", "b"]}, "goal": {"type": "core.constant", "values": 4},
  "mse": {"type": "loss.mse", "in": ["sum", "goal"]}, "sgd": {"type": "optimizer.sgd", "in": "mse", "rate": 0.125})";

const std::string one_step = R"({"train": "sgd", "epochs": 1})";

double weight(const Ran& ran, const std::string& node) { return ran.weights.at(node + ".value").data[0]; }

/// One weight is fitted to 25 numbers: 15 to train on, in batches of 4.
const std::string batched = R"(
  "numbers": {"type": "core.linspace", "count": 25, "from": 1, "to": 25}, "splits": {"type": "core.split", "in": "numbers"},
  "batch": {"type": "core.batches", "in": "splits", "size": 4}, "some": {"type": "core.gather", "in": ["numbers", "batch"]},
  "mean": {"type": "core.mean", "in": "some"}, "w": {"type": "core.weight", "shape": [], "deviation": 0},
  "mse": {"type": "loss.mse", "in": ["w", "mean"]}, "sgd": {"type": "optimizer.sgd", "in": "mse", "rate": 0.01})";

}  // namespace

TEST_CASE("frozen weights stay while the others train") {
  const Ran both = run(pipeline_of(pair_of_weights, one_step));
  CHECK(weight(both, "a") == 1);
  CHECK(weight(both, "b") == 1);
  for (const Ran& ran : {run(pipeline_of(pair_of_weights, one_step), {"a.frozen=true"}),
                         run(pipeline_of(pair_of_weights, one_step), {"sgd.weights=b"}),
                         run(pipeline_of(pair_of_weights, R"({"train": "sgd", "epochs": 1, "freeze": ["a"]})"))}) {
    CHECK(weight(ran, "a") == 0);
    CHECK(weight(ran, "b") == 1);
  }
}

TEST_CASE("shared weights are stored once and get the gradient of every use") {
  const Ran ran = run(pipeline_of(pair_of_weights, one_step), {"b.share=a"});
  CHECK(ran.weights.size() == 1);
  CHECK(weight(ran, "a") == 2);
  CHECK_THAT(faults_of(pipeline_of(pair_of_weights, one_step), {"b.share=a", "b.shape=[1,1]"}),
             Says(R"(but those of "a" are value [1])"));
}

TEST_CASE("several optimizers take their steps in turn") {
  const Ran ran = run(
      pipeline_of(pair_of_weights + R"(, "other": {"type": "optimizer.sgd", "in": "mse", "rate": 0.5, "weights": "b"})",
                  R"({"train": ["sgd", "other"], "epochs": 1})"),
      {"sgd.weights=a"});
  CHECK(weight(ran, "a") == 1);
  CHECK(weight(ran, "b") == 3);
  CHECK(ran.outcome.histories.at(0).values == std::vector<double>{16, 9});
}

TEST_CASE("an epoch visits every sample once and weights its short last batch rightly") {
  const Ran ran =
      run(pipeline_of(batched, R"({"train": "sgd", "on": "train", "validate": "val", "epochs": 3, "metrics": ["mean"]},
      {"evaluate": ["mean"], "on": "train"}, {"evaluate": ["mean"], "on": "val"}, {"evaluate": {"held": "mean"}, "on": "test"})"));
  const weft::engine::History& history = ran.outcome.histories.at(0);
  REQUIRE(history.columns == std::vector<std::string>{"loss", "mean", "val/loss", "val/mean"});
  for (std::size_t epoch = 0; epoch < 3; ++epoch) {
    CHECK(history.values.at(4 * epoch + 1) == Approx(ran.metric("train/mean")));
    CHECK(history.values.at(4 * epoch + 3) == Approx(ran.metric("val/mean")));
  }
  CHECK(15 * ran.metric("train/mean") + 5 * ran.metric("val/mean") + 5 * ran.metric("held") == Approx(325));
}

TEST_CASE("early stopping ends with the weights that validated best") {
  const Ran ran =
      run(pipeline_of(batched, R"({"train": "sgd", "on": "train", "validate": "val", "epochs": 50, "patience": 3,
                                               "metrics": ["w"], "keep_best": {"min": "w"}})"));
  const weft::engine::History& history = ran.outcome.histories.at(0);
  CHECK(history.epochs.size() == 4);
  CHECK(weight(ran, "w") == history.values.at(3));
  CHECK(weight(ran, "w") < history.values.back());
}

TEST_CASE("a loss that is no longer finite names the step and leaves the last weights that gave a finite one") {
  const std::string text = pipeline_of(pair_of_weights, R"({"train": "sgd", "epochs": 100}, {"evaluate": "mse"})");
  const Ran ran = run(text, {"sgd.rate=1e6"});
  CHECK(ran.outcome.status == "failed");
  CHECK_THAT(ran.outcome.error, Says(R"(node "sgd": the loss became infinite at step 4)"));
  CHECK(ran.outcome.metrics.empty());
  CHECK(std::pow(2 * weight(ran, "a") - 4, 2) == Approx(ran.outcome.histories.at(0).values.back()));
  CHECK_THAT(run(pipeline_of(pair_of_weights, one_step), {"sgd.rate=1e38"}).outcome.error,
             Says("a weight became NaN or infinite"));
}

TEST_CASE("stored weights load whole or by node and a misfit is refused") {
  const TemporaryFolder folder;
  const std::string file =
      folder.write("weights.safetensors", run(pipeline_of(pair_of_weights, one_step)).weights_file);
  const auto loading = [&](const std::string& more) {
    return pipeline_of(pair_of_weights, R"({"load": ")" + file + '"' + more + R"(}, {"evaluate": "sum"})");
  };
  CHECK(run(loading("")).metric("sum") == 2);
  CHECK(run(loading(R"(, "nodes": ["a"])")).metric("sum") == 1);
  CHECK_THAT(faults_of(loading(""), {"b.share=a"}), Says(R"("b.value" is in the file but not in the pipeline)"));
  CHECK_THAT(faults_of(loading(""), {"a.shape=[]", "b.shape=[]"}), Says(R"("a.value" is [1] in the file but [] here)"));
}

TEST_CASE("the history of a long stage is thinned and keeps its ends") {
  const Ran ran = run(pipeline_of(pair_of_weights, R"({"train": "sgd", "epochs": 50001})"));
  const weft::engine::History& history = ran.outcome.histories.at(0);
  CHECK(history.epochs.size() <= 10001);
  CHECK(history.epochs.front() == 1);
  CHECK(history.epochs.back() == 50001);
  CHECK(history.values.front() == 16);
}

TEST_CASE("a writer cannot leave the run's folder or replace another file") {
  const auto writing = [](const std::string& second) {
    return run(pipeline_of(
                   R"("t": {"type": "core.linspace", "count": 3}, "one": {"type": "io.write_array", "in": "t", "file": "t.csv"},
                              "two": {"type": "io.write_array", "in": "t", "file": ")" +
                       second + "\"}",
                   R"({"run": ["one", "two"]})"))
        .outcome;
  };
  CHECK(writing("sub/t.csv").files == std::vector<std::string>{"t.csv", "sub/t.csv"});
  CHECK_THAT(writing("./t.csv").error, Says("already"));
  CHECK_THAT(writing("history.csv").error, Says("cannot write"));
  CHECK_THAT(writing("sub/../../t.csv").error, Says("cannot write"));
}

TEST_CASE("a metric that is not finite gets a warning") {
  const Ran ran = run(pipeline_of(R"("x": {"type": "core.constant", "values": 1e30, "shape": []},
                                     "square": {"type": "core.multiply", "in": ["x", "x"]})",
                                  R"({"evaluate": ["x", "square"]})"));
  REQUIRE(ran.outcome.notices.size() == 1);
  CHECK_THAT(ran.outcome.notices[0].message, Says("\"square\" is not finite"));
}

TEST_CASE("histories count stages from 1 as messages do") {
  const Ran ran = run(pipeline_of(pair_of_weights, R"({"evaluate": ["mse"]}, )" + one_step));
  CHECK(ran.outcome.histories.at(0).stage == 2);
}
