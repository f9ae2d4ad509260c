#pragma once

#include <string>
#include <vector>

namespace weft {

/// Says which two of these distinct names are probably one, typed in two ways; or else nothing.
std::string lookalikes(const std::vector<std::string>& names);

}  // namespace weft
