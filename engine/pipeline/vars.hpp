// Puts the values of vars into JSON: "$name", arithmetic, "${...}" within text, and "$match".
#pragma once

#include <map>

#include "engine/pipeline/allowance.hpp"

namespace weft::engine {

using Vars = std::map<std::string, Json, std::less<>>;

/// A value that comes from a var keeps the var's place, so that errors and relative paths refer to where it was
/// written. What a var holds is never expanded again. Throws PipelineError and TooLarge.
Json substitute(const Json& value, const Vars& vars, Allowance& allowance);

/// The value of `name`; throws PipelineError at `place` if there is none.
const Json& look_up(const Vars& vars, std::string_view name, const Place& place);

/// Letters, digits and '_', not beginning with a digit.
bool is_var_name(std::string_view name);

}  // namespace weft::engine
