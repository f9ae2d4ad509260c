#pragma once

#include <chrono>
#include <string>

namespace weft::batch {

/// On standard error: one line that is redrawn on a terminal, and a new line every few seconds elsewhere.
class Progress {
 public:
  /// `label` says what is counted, such as "runs".
  Progress(std::string label, std::size_t total);
  ~Progress() { erase(); }

  void count(bool went_well = true);
  /// Draws it, if that is due.
  void show();
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::size_t total_, finished_ = 0, failed_ = 0;
  bool terminal_, drawn_ = false;
  Clock::time_point start_ = Clock::now(), last_draw_ = start_;
};

}  // namespace weft::batch
