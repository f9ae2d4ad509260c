#pragma once

#include "engine/batch/standings.hpp"

namespace weft::batch {

/// The text of a sweep's report.html, which needs no network. It links to the runs' reports in `sweep_folder`.
std::string sweep_page(const Ledger& ledger, const Standings& standings, const std::filesystem::path& sweep_folder);

}  // namespace weft::batch
