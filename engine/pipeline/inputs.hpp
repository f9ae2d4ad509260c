#pragma once

#include "engine/pipeline/pipeline.hpp"

namespace weft::engine {

/// Matches a node's "in" to `ports`. Throws PipelineError for an unknown, missing or surplus input.
std::vector<InputSpec> read_inputs(const Json& node, const std::vector<weft_port>& ports, const std::string& scope);

}  // namespace weft::engine
