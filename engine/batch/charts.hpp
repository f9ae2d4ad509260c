// The pictures of a sweep's page. Their number and size are bounded, however many runs there are.
#pragma once

#include "engine/batch/standings.hpp"
#include "engine/runtime/outcome.hpp"

namespace weft::batch {

/// The metric with this number against each var that varies.
std::vector<engine::Figure> metric_charts(const Ledger& ledger, const Standings& standings, std::size_t metric);

/// For each column of their histories, the best few cases' means and ranges over seeds.
std::vector<engine::Figure> learning_curves(const Ledger& ledger, const Standings& standings,
                                            const std::filesystem::path& sweep_folder);

}  // namespace weft::batch
