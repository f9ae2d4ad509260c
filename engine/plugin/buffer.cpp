#include "engine/plugin/buffer.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <weft/error.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <fstream>

namespace weft::engine {

double memory_limit() {
  static const double limit = [] {
    double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) bytes = std::min(bytes, static_cast<double>(space.rlim_cur));
    if (double group = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> group) bytes = std::min(bytes, group);
    return bytes;
  }();
  return limit;
}

void require_memory(double bytes, std::string_view what) {
  if (bytes <= memory_limit()) return;
  throw InputError(std::string(what), " needs ", byte_size(bytes), ", more than the ", byte_size(memory_limit()),
                   " of memory that there is");
}

Buffer::Buffer(std::size_t bytes) : block_(std::calloc(bytes + alignment, 1)), size_(bytes) {
  if (!block_) throw std::runtime_error("out of memory: " + byte_size(static_cast<double>(bytes)) + " more are needed");
  const auto address = reinterpret_cast<std::size_t>(block_.get());
  data_ = static_cast<std::byte*>(block_.get()) + (aligned(address) - address);
  // Large tensors fault in faster, and miss the TLB less, on huge pages.
  constexpr std::size_t huge_page = 2 << 20;
  if (bytes >= 4 * huge_page) {
    const std::size_t skipped = huge_page - reinterpret_cast<std::size_t>(data_) % huge_page;
    madvise(data_ + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace weft::engine
