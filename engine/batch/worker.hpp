// The process in which plugins run, so that a crash costs one run.
#pragma once

#include "engine/batch/settings.hpp"

namespace weft::batch {

/// Answers the requests of a Pool on `socket`, one at a time, until the pool closes it or dies. A request is
/// {"action", "threads", "job"}, and the answers are
///   to "identify"  {"key", "vars"}, without reading more than it takes to fingerprint the case;
///   to "check"     {"bytes", "seconds"}, estimates after the checks of `weft check`;
///   to "run"       {"status"}, once the run's folder is written;
///   or to any      {"error", "status"}, where the status is "invalid", "failed", "changed" or "disk full".
void serve(int socket, const Settings& settings);

}  // namespace weft::batch
