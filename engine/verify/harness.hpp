// Checks any node against the promises of the ABI, from nothing but its declared example.
#pragma once

#include "engine/verify/isolation.hpp"

namespace weft::engine {

/// Says what was checked, or throws the first fault.
std::string verify(const Workshop& workshop, const NodeType& type, const Announce& announce);

}  // namespace weft::engine
