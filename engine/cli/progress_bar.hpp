#pragma once

#include "engine/runtime/experiment.hpp"

namespace weft::cli {

/// On standard error: one line that is redrawn on a terminal, and a new line every few seconds elsewhere.
class ProgressBar : public engine::Observer {
 public:
  ProgressBar();
  ~ProgressBar() override;

  void after_step(const engine::Training& training) override;
  void after_stage() override;

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  bool terminal_;
  bool drawn_ = false;
  Clock::time_point stage_start_, last_draw_;
  /// The first step seen in this stage, which is not 1 in a resumed run; 0 for none yet.
  std::int64_t first_step_ = 0;
};

}  // namespace weft::cli
