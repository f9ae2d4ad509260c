// A sweep file: which cases there are, and with which seeds each is run.
#pragma once

#include <functional>
#include <limits>

#include "engine/pipeline/pipeline.hpp"

namespace weft::batch {

inline constexpr std::size_t run_limit = 2'000'000;

/// Values for vars and node parameters. The one named "pipeline" is the pipeline's file.
using Case = std::vector<engine::Override>;

/// One factor of a sweep. Its levels are made on demand, so that a large product takes no memory.
struct Axis {
  std::size_t size = 1;
  std::function<Case(std::size_t level)> level;
};

struct Goal {
  /// Empty for the first metric.
  std::string metric;
  bool maximize = false;
};

struct Sweep {
  std::size_t case_count() const;
  /// The last axis varies fastest, and a later one's value replaces an earlier one's.
  Case at(std::size_t index) const;

  /// The file's name without its folder.
  std::string name;
  std::string description;
  std::vector<Axis> axes;
  std::vector<std::uint64_t> seeds{0};
  /// Seconds for each run.
  double time_limit = std::numeric_limits<double>::infinity();
  Goal goal;
};

/// What the command line changes: each replaces all that the sweep says of that name.
struct Amendments {
  Case values;
  Case file_patterns;
};

/// Throws PipelineError.
Sweep parse_sweep(const std::shared_ptr<const engine::Source>& source, const Amendments& amendments = {});

}  // namespace weft::batch
