// The threads of one run, and the scratch memory that each lends to nodes.
#pragma once

#include <weft/abi.h>

#include <functional>
#include <memory>
#include <vector>

#include "engine/plugin/buffer.hpp"

/// A stack of temporary memory. It keeps its blocks, so that only the first steps allocate.
struct alignas(weft::engine::alignment) weft_scratch {
  struct Mark {
    std::size_t block = 0;
    std::size_t used = 0;
  };

  void* take(std::size_t bytes);

  /// Assigning an earlier value releases all that was taken since.
  Mark top;
  std::vector<weft::engine::Buffer> blocks;
};

namespace weft::engine {

class Workers {
 public:
  /// With 0, as many threads as the process may use. The calling thread is one of them, and flushes denormals from
  /// now on, as the others do.
  explicit Workers(int threads = 0);
  ~Workers();

  int count() const { return static_cast<int>(scratch_.size()); }

  /// Runs `work` on the calling thread as one of these workers. Nodes are only ever called within it.
  void enter(const std::function<void()>& work);

  /// Within `enter`: the calling thread's number, below count().
  static int current();
  weft_scratch& scratch() { return scratch_[current()]; }

  using Chunk = void (*)(void* data, std::int64_t begin, std::int64_t end, weft_scratch*);
  /// The chunks depend on `count` and `grain` alone, whatever the number of threads.
  void parallel_for(std::int64_t count, std::int64_t grain, Chunk chunk, void* data);

 private:
  struct Arena;
  std::vector<weft_scratch> scratch_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace weft::engine
