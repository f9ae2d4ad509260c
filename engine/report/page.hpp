#pragma once

#include "engine/runtime/outcome.hpp"

namespace weft::engine {

/// The text of report.html, which needs no other file, no network and no script.
std::string report_page(const Outcome& outcome);

}  // namespace weft::engine
