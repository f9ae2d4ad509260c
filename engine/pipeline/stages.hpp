#pragma once

#include "engine/pipeline/settings.hpp"

namespace weft::engine {

/// `stage` is one item of "stages", with its vars put in. Throws PipelineError.
StageSpec read_stage(const Json& stage, PathLog& paths);

}  // namespace weft::engine
