// The training stages' histories as a table and as curves.
#pragma once

#include "engine/runtime/outcome.hpp"

namespace weft::engine {

/// The columns are stage, epoch and then those of all stages; a stage leaves the others' columns empty.
std::string history_csv(const std::vector<History>& histories);

/// One chart for each stage and quantity: "loss" and "val/loss" share one.
std::vector<Figure> history_figures(const std::vector<History>& histories);

}  // namespace weft::engine
