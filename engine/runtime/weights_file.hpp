// Weights as safetensors.
#pragma once

#include <weft/support/safetensors.hpp>

#include "engine/compile/model.hpp"

namespace weft::engine {

/// Copies the tensors, and marks the format's version.
Safetensors store(const std::vector<NamedTensor>& tensors);

/// Throws InputError, also for a file of a later version.
Safetensors read_weights(const std::filesystem::path& file);

/// Throws InputError, which begins with `name`, unless `stored` has exactly the names and shapes of `tensors`. With
/// `groups`, only what belongs to those nodes counts.
void require_fit(const Safetensors& stored, const std::vector<NamedTensor>& tensors, const std::string& name,
                 const std::vector<Reference>& groups = {});

/// Overwrites the tensors, which must fit.
void load(const Safetensors& stored, const std::vector<NamedTensor>& tensors);

}  // namespace weft::engine
