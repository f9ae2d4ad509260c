// Opens one plugin and reads its tables.
#pragma once

#include "engine/plugin/registry.hpp"

namespace weft::engine {

/// The folder above the running program's: the build folder, or the prefix that Weft is installed in.
std::filesystem::path installation_prefix();

/// The library stays loaded for good. Throws with the cause if it cannot be used.
std::vector<NodeType> load_library(const std::filesystem::path& library);

}  // namespace weft::engine
