#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// `; did you mean "x"?` for the known word that `word` is a likely slip of, or else nothing.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& known);

}  // namespace weft
