// Opens one plugin and reads its tables.
#pragma once

#include "engine/plugin/registry.hpp"

namespace weft::engine {

/// The folder above the running program's: the build folder, or the prefix that Weft is installed in.
std::filesystem::path installation_prefix();

/// The build of `library` for the highest x86-64 level that the processor has and WEFT_CPU_LEVEL allows:
/// x86-64-v3/NAME.so beside it, for one. Without any it is `library` itself.
std::filesystem::path best_build_of(const std::filesystem::path& library);

/// The library stays loaded for good. Throws with the cause if it cannot be used.
std::vector<NodeType> load_library(const std::filesystem::path& library);

}  // namespace weft::engine
