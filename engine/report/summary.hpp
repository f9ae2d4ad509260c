#pragma once

#include "engine/runtime/outcome.hpp"

namespace weft::engine {

/// The version of summary.json and of the other files in a run's folder.
inline constexpr int run_folder_version = 1;

/// The text of summary.json. A metric that is not finite is null.
std::string summary_json(const Outcome& outcome);

/// A var's JSON value for people: a string without its quotes, anything else as it is.
std::string var_text(const std::string& json);

}  // namespace weft::engine
