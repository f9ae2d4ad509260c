// Counts every heap allocation of the process, the plugins' and Eigen's too.
#include <atomic>

#include "tests/engine/running.hpp"

using namespace weft::testing;
namespace engine = weft::engine;

namespace {
std::atomic<std::int64_t> allocations = 0;
}  // namespace

#if defined(__SANITIZE_ADDRESS__)
extern "C" WEFT_EXPORT void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++allocations; }
#else
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
WEFT_EXPORT void* malloc(std::size_t bytes) noexcept { return ++allocations, __libc_malloc(bytes); }
WEFT_EXPORT void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return ++allocations, __libc_calloc(count, bytes);
}
WEFT_EXPORT void* realloc(void* old, std::size_t bytes) noexcept { return ++allocations, __libc_realloc(old, bytes); }
WEFT_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return ++allocations, __libc_memalign(alignment, bytes);
}
}
#endif

TEST_CASE("a warm step allocates nothing") {
  const auto [pipeline, changes] = GENERATE(table<std::string, std::vector<std::string>>({
      {"curves/injective_mse.json", {}},
      {"curves/monotone.json", {}},
      {"curves/fit.json", {}},
      {"trajectories/synthetic.json", {"trajectories=100", "epochs=100"}},
      {"structure/classify_images.json", {"data.count=60", "batch=16", "epochs=100"}},
      {"structure/classify_nodes.json", {}},
  }));
  INFO(pipeline);
  const int threads = GENERATE(1, 2);
  engine::Workers workers(threads);
  const std::int64_t at_start = allocations;
  engine::Experiment experiment(setup_of(engine::read_source(source_path("pipelines/" + pipeline)), changes),
                                built_plugins(), workers);
  REQUIRE(allocations > at_start);
  std::int64_t made = 0;
  workers.enter([&] {
    engine::Training training(experiment.model(), std::move(experiment.stages().at(0)), 0);
    // A thread is warm once it has taken a lane of each segment, and when it first does is up to the scheduler.
    const int rounds = threads == 1 ? 2 : 10;
    for (int round = 0; round < rounds && (round == 0 || made > 0); ++round) {
      const std::int64_t before = allocations;
      // Every round holds a validation, which the node classifier does each fifth epoch.
      for (std::int64_t step = 0; step < 5 * training.steps_per_epoch(); ++step) training.step();
      made = allocations - before;
    }
  });
  CHECK(made == 0);
}
