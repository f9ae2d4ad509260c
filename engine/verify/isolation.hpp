// Work on a node that may crash, in a process of its own.
#pragma once

#include "engine/verify/checks.hpp"

namespace weft::engine {

struct Verdict {
  bool passed = false;
  /// What the work returned, or why it failed.
  std::string text;
};

/// Runs `work` on one worker in a forked process, so the caller must not have started any thread.
Verdict run_isolated(const Registry& registry, const std::filesystem::path& samples,
                     const std::function<std::string(const Workshop&, const Announce&)>& work);

}  // namespace weft::engine
