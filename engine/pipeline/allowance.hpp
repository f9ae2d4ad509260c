// Vars, repeats and subgraphs can multiply a short text without bound, so what they make is counted.
#pragma once

#include "engine/pipeline/json.hpp"

namespace weft::engine {

/// Not a PipelineError, so that it ends the expansion instead of being collected node after node.
struct TooLarge {
  Diagnostic diagnostic;
};

/// The memory of a value with all within it, and of the value alone.
std::size_t footprint(const Json& value);
std::size_t own_footprint(const Json& value);

class Allowance {
 public:
  /// What is written out in a file may be used a few times, however large it is.
  void add_written(const Json& value) { left_ += 8 * footprint(value); }
  /// Throws TooLarge.
  void spend(std::size_t bytes, const Place& place);

 private:
  static constexpr std::size_t limit = 256 << 20;
  std::size_t left_ = limit;
};

}  // namespace weft::engine
