#pragma once

#include "engine/compile/model.hpp"

namespace weft::engine {

/// Makes sure that `model` holds the weights and state that a shape rule declared. The first node to need them
/// initialises them; later ones must declare the same shapes.
void provide_weights(Model& model, Instance& instance, const Planned& planned, const std::vector<weft_value>& inputs);

/// Zeroed tensors with the names and layouts of `declared`.
Value zeros_like(const Value& declared);

}  // namespace weft::engine
