#pragma once

#include "engine/runtime/experiment.hpp"

namespace weft::engine {

/// The mean time of `step` over its fastest window of at least 20 calls and 20 ms, trying windows for `budget` seconds.
double fastest_mean_seconds(const std::function<void()>& step, double budget);

/// Times the full-size step of the first stage. `experiment` was set up `for_bench`, and is used up.
double seconds_per_step(Experiment& experiment, double budget);

}  // namespace weft::engine
