#include "engine/compile/notices.hpp"

#include <algorithm>

namespace weft::engine {

void Notices::add(const Notice& notice) {
  constexpr std::size_t most = 200;
  const std::scoped_lock lock(mutex_);
  const auto same = std::ranges::find(notices_, notice.message, &Notice::message);
  if (same != notices_.end()) {
    same->node = std::min(same->node, notice.node);
  } else if (notices_.size() < most) {
    notices_.push_back(notice);
  }
}

std::vector<Notice> Notices::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Notice> sorted = notices_;
  std::ranges::stable_sort(sorted, {}, &Notice::node);
  return sorted;
}

}  // namespace weft::engine
