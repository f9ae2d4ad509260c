#include "engine/plugin/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

void* weft_scratch::take(std::size_t bytes) {
  bytes = weft::engine::aligned(std::max<std::size_t>(bytes, 1));
  if (top.used > 0 && top.used + bytes > blocks[top.block].size()) top = {top.block + 1, 0};
  if (top.block == blocks.size()) blocks.emplace_back();
  if (blocks[top.block].size() < bytes) {
    weft::engine::require_memory(static_cast<double>(bytes), "scratch memory");
    // Room to spare, since needs vary with the data and untouched pages are free.
    constexpr std::size_t spare = 1 << 20;
    blocks[top.block] = weft::engine::Buffer(bytes + bytes / 2 + spare);
  }
  top.used += bytes;
  return blocks[top.block].data() + top.used - bytes;
}

namespace weft::engine {

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {
    if (threads > tbb::this_task_arena::max_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
#ifdef __SSE__
    // An arena hands the floating-point mode of the thread that initialises it to all its tasks.
    constexpr unsigned flush_to_zero_and_denormals_are_zero = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_to_zero_and_denormals_are_zero);
#endif
    arena.initialize();
  }

  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
};

Workers::Workers(int threads)
    : scratch_(threads > 0 ? threads : tbb::this_task_arena::max_concurrency()),
      arena_(std::make_unique<Arena>(count())) {}

Workers::~Workers() = default;

void Workers::enter(const std::function<void()>& work) { arena_->arena.execute(work); }

int Workers::current() { return tbb::this_task_arena::current_thread_index(); }

void Workers::parallel_for(std::int64_t count, std::int64_t grain, Chunk chunk, void* data) {
  grain = std::max<std::int64_t>(grain, 1);
  const std::int64_t chunks = (count + grain - 1) / grain;
  const auto run = [&](std::int64_t index) {
    weft_scratch& own = scratch();
    const weft_scratch::Mark mark = own.top;
    chunk(data, index * grain, std::min(count, (index + 1) * grain), &own);
    own.top = mark;
  };
  if (chunks <= 1 || this->count() == 1) {
    for (std::int64_t index = 0; index < chunks; ++index) run(index);
    return;
  }
  // While it waits, this thread must not start another shard, which would overwrite its buffers. And a failure
  // elsewhere must not cancel chunks, whose results the node goes on to use.
  tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::int64_t{0}, chunks, run, uncancelled); });
}

}  // namespace weft::engine
