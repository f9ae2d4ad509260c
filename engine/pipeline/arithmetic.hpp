#pragma once

#include "engine/pipeline/vars.hpp"

namespace weft::engine {

/// The value of an expression such as "2 * max(layers, $least) + 1". Throws PipelineError at `place`.
double calculate(std::string_view expression, const Vars& vars, const Place& place);

}  // namespace weft::engine
