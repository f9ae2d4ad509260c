// What `weft check` says of a valid pipeline.
#pragma once

#include "engine/runtime/experiment.hpp"

namespace weft::engine {

/// By node: its outputs in the first plan that has them, or null if no stage needs it.
std::vector<const std::vector<Value>*> known_outputs(Experiment& experiment);

/// A table of the nodes with their shapes and weights, then the totals.
std::string overview(Experiment& experiment);

/// Each plan's segments, with their operations, lanes and estimated times.
std::string schedule(Experiment& experiment);

}  // namespace weft::engine
