#include "engine/batch/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace weft::batch {

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::count(bool went_well) {
  ++finished_;
  if (!went_well) ++failed_;
}

void Progress::show() {
  const Clock::time_point now = Clock::now();
  if (now - last_draw_ < std::chrono::milliseconds(terminal_ ? 100 : 5000)) return;
  last_draw_ = now;
  constexpr std::size_t width = 24;
  std::string line =
      fmt::format("[{:-<{}}] {}/{} {}", std::string(width * finished_ / total_, '#'), width, finished_, total_, label_);
  if (failed_ > 0) line += fmt::format(", {} failed", failed_);
  if (finished_ > 0) {
    const auto left =
        std::chrono::ceil<std::chrono::seconds>((now - start_) / finished_ * (total_ - finished_)).count();
    line += fmt::format("  {}:{:02} left", left / 60, left % 60);
  }
  fmt::print(stderr, "{}", terminal_ ? "\r\033[K" + line : line + "\n");
  drawn_ = terminal_;
}

void Progress::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace weft::batch
