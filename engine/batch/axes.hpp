// The ways in which a sweep can vary its cases. Each throws PipelineError.
#pragma once

#include "engine/batch/sweep.hpp"

namespace weft::batch {

Axis fixed_axis(Case values);

/// Each member of `object`, under its key.
Case case_of(const engine::Json& object, std::string_view what);

/// A level for each item of the list `values`; anything else is one level.
Axis grid_axis(const std::string& name, const engine::Json& values);

/// A level for each object of the list.
Axis cases_axis(const engine::Json& cases);

/// A level for each file or folder that one of the shell patterns matches.
Axis files_axis(const std::string& name, const engine::Json& patterns);

/// A draw depends only on the seed, its number and its var's name, so a larger count keeps the earlier cases.
Axis random_axis(const engine::Json& search);

}  // namespace weft::batch
