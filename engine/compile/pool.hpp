// Hands out offsets in a block of memory that does not exist yet.
#pragma once

#include <vector>

#include "engine/plugin/buffer.hpp"

namespace weft::engine {

class Pool {
 public:
  struct Block {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    /// The segments that have used it.
    std::vector<int> users;
  };

  /// Memory that nothing has used, and which is therefore zero.
  Block fresh(std::size_t bytes) {
    size_ += aligned(bytes);
    return {size_ - aligned(bytes), aligned(bytes)};
  }

  /// The best fit among the blocks given back lately, which are still in cache, and for which `is_free` holds.
  template <class IsFree>
  Block take(std::size_t bytes, const IsFree& is_free) {
    constexpr std::ptrdiff_t searched = 32;
    auto best = free_.end();
    for (auto block = free_.end() - std::min(std::ssize(free_), searched); block != free_.end(); ++block) {
      if (block->bytes >= bytes && (best == free_.end() || block->bytes <= best->bytes) && is_free(*block))
        best = block;
    }
    if (best == free_.end()) return fresh(bytes);
    Block taken{best->offset, best->bytes};
    free_.erase(best);
    return taken;
  }

  void give_back(Block block) { free_.push_back(std::move(block)); }
  std::size_t size() const { return size_; }

 private:
  std::vector<Block> free_;
  std::size_t size_ = 0;
};

}  // namespace weft::engine
