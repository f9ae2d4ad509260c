#include <atomic>
#include <thread>

#include "engine/runtime/program.hpp"
#include "tests/engine/running.hpp"

using namespace weft::testing;
namespace engine = weft::engine;

namespace {

std::string perceptron(int samples, int layers) {
  return pipeline_of(weft::text(R"("x": {"type": "core.random", "shape": [)", samples, R"(, 16]},
      "y": {"type": "core.linear", "in": "x", "outputs": 16, "repeat": )",
                                layers, R"(},
      "mse": {"type": "loss.mse", "in": ["y", "x"]}, "adam": {"type": "optimizer.adam", "in": "mse"})"),
                     R"({"train": "adam", "epochs": 3}, {"evaluate": "mse"})");
}

}  // namespace

TEST_CASE("forward and loss and backward fuse into one sharded segment whose tensors never exist whole") {
  engine::Workers workers(2);
  engine::Experiment experiment(setup_of(source_of(perceptron(100000, 4))), built_plugins(), workers);
  const engine::Plan& plan = *experiment.stages()[0].descents[0].full;
  CHECK(plan.parallel);
  CHECK(std::ranges::count_if(plan.segments, [](const engine::Segment& one) { return one.lanes.size() > 1; }) == 1);
  CHECK(plan.shared_bytes + plan.workspace_bytes < 1 << 20);
}

TEST_CASE("a small step runs inline and a chain uses its memory again") {
  engine::Workers workers(2);
  engine::Experiment small(setup_of(source_of(perceptron(20, 2))), built_plugins(), workers);
  CHECK_FALSE(small.stages()[0].descents[0].full->parallel);
  const std::string chain = pipeline_of(R"("w": {"type": "core.weight", "shape": [1, 1000]},
      "y": {"type": "core.activation", "in": "w", "function": "tanh", "repeat": 100}, "mean": {"type": "core.mean", "in": "y"})",
                                        R"({"evaluate": "mean"})");
  engine::Experiment deep(setup_of(source_of(chain)), built_plugins(), workers);
  CHECK(deep.stages()[0].once->shared_bytes < 3 * 4000);
}

TEST_CASE("independent tasks of a flow graph run at the same time") {
  engine::Workers workers(2);
  std::atomic<int> arrived = 0;
  std::atomic<int> met = 0;
  workers.enter([&] {
    engine::TaskGraph({{}, {0}, {0}}, [&](int task) {
      if (task == 0) return;
      ++arrived;
      for (int waits = 0; arrived < 2 && waits < 20000; ++waits)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      met += arrived == 2 ? 1 : 0;
    }).run();
  });
  CHECK(met == 2);
}

TEST_CASE("every worker flushes denormals") {
  engine::Workers workers(4);
  std::atomic<int> unflushed = 0;
  const auto chunk = [](void* count, std::int64_t, std::int64_t, weft_scratch*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const volatile float small = 1e-30F;
    if (std::bit_cast<std::uint32_t>(small * 1e-10F) != 0) ++*static_cast<std::atomic<int>*>(count);
  };
  workers.enter([&] { workers.parallel_for(64, 1, chunk, &unflushed); });
  CHECK(unflushed == 0);
}

TEST_CASE("a seed gives the same bits on any number of threads") {
  const auto [pipeline, changes] = GENERATE(table<std::string, std::vector<std::string>>({
      {"curves/injective_mse.json", {"points=30001", "epochs=5"}},
      {"trajectories/synthetic.json", {"trajectories=200", "epochs=1"}},
      {"structure/classify_images.json", {"data.count=200", "epochs=1"}},
      {"structure/classify_nodes.json", {"epochs=5"}},
  }));
  INFO(pipeline);
  engine::Setup setup = setup_of(engine::read_source(source_path("pipelines/" + pipeline)), changes);
  const Ran alone = run(setup, 1);
  REQUIRE(alone.outcome.status == "done");
  for (const int threads : {2, 64}) {
    const Ran shared = run(setup, threads);
    CHECK((shared.weights_file == alone.weights_file));
    CHECK(shared.outcome.metrics == alone.outcome.metrics);
  }
  setup.seed = 1;
  CHECK((run(setup).weights_file != alone.weights_file));
}
