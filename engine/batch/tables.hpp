// A sweep's results as text.
#pragma once

#include "engine/batch/standings.hpp"

namespace weft::batch {

/// A row for each run: the vars, seed, status, seconds, the metrics, folder and error.
std::string results_csv(const Ledger& ledger, const Standings& standings);

/// For a terminal: the best cases, with their means and intervals.
std::string best_cases(const Ledger& ledger, const Standings& standings);

/// For a terminal: every case, with the state and needs of its runs.
std::string case_list(const Ledger& ledger);

/// The first few causes of runs that went wrong; empty if none did.
std::string failure_list(const Ledger& ledger);

/// Such as "0.91 ± 0.02".
std::string estimate_text(const Estimate& value);

/// The run's folder within the sweep's; empty if it has no summary.
std::string folder_of(const Ledger& ledger, std::size_t run);

}  // namespace weft::batch
