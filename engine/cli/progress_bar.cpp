#include "engine/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <weft/support/strings.hpp>

namespace weft::cli {

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::after_step(const engine::Training& training) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  const std::int64_t step = training.state.step;
  if (first_step_ == 0) {
    first_step_ = step;
    stage_start_ = last_draw_ = now;
  }
  if (now - last_draw_ < (terminal_ ? 100ms : 5000ms)) return;
  last_draw_ = now;
  constexpr std::int64_t width = 24;
  const double share = static_cast<double>(step) / static_cast<double>(training.steps());
  const double pace =
      std::chrono::duration<double>(now - stage_start_).count() / static_cast<double>(step - first_step_);
  const auto left = static_cast<std::int64_t>(pace * static_cast<double>(training.steps() - step) + 1);
  const std::string line =
      fmt::format("[{:-<{}}] {:3.0f}%  epoch {}/{}  loss {}  {}:{:02} left",
                  std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share,
                  (step - 1) / training.steps_per_epoch() + 1, training.steps() / training.steps_per_epoch(),
                  rounded_number(training.loss()), left / 60, left % 60);
  fmt::print(stderr, "{}{}", terminal_ ? "\r\033[K" : "", terminal_ ? line : line + "\n");
  drawn_ = terminal_;
}

void ProgressBar::after_stage() {
  erase();
  first_step_ = 0;
}

void ProgressBar::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace weft::cli
