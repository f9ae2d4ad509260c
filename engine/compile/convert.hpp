#pragma once

#include "engine/compile/instance.hpp"

namespace weft::engine {

/// Settles each output's type, and inserts a record's conversion wherever it meets a port that needs a tensor. All
/// consumers of one record share its conversion. `graph.order` is stale afterwards.
void insert_conversions(Graph& graph, const Registry& registry, Environment& environment, Diagnostics& diagnostics);

}  // namespace weft::engine
