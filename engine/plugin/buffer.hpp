// Aligned memory, and how much of it there is.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace weft::engine {

/// Vectorised sums round differently at other alignments, so every buffer starts at this one.
inline constexpr std::size_t alignment = 64;

constexpr std::size_t aligned(std::size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; }

/// The bytes that this process may use: the least of the machine's memory, its cgroup's limit and its own.
double memory_limit();

/// Throws InputError if `bytes` are more than that. The message begins with `what`.
void require_memory(double bytes, std::string_view what);

/// Zeroed memory. Pages that are never touched cost nothing.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t bytes);

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> block_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace weft::engine
