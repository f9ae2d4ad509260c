// Finds out what a sweep has left to do, and whether that can be done. It writes nothing.
#pragma once

#include "engine/batch/ledger.hpp"
#include "engine/batch/settings.hpp"

namespace weft::batch {

/// Fingerprints each case, and reads the records of its runs.
Ledger survey(Sweep sweep, const Settings& settings);

/// Checks each case with a missing run as `weft check` would, and estimates its needs. One whose check crashes or hangs
/// is left to do so again in its runs, which record the cause.
void check_missing(Ledger& ledger, const Settings& settings);

/// Throws InputError with the faults of the cases that cannot run, if there are any.
void refuse_faults(const Ledger& ledger);

}  // namespace weft::batch
