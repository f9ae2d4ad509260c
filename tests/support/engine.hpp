// For tests that use the engine's own classes.
#pragma once

#include "engine/compile/model.hpp"
#include "tests/support/reference.hpp"

namespace weft::testing {

/// The plugins of this build.
const engine::Registry& built_plugins();

/// JSON text as the file "test.json" in the current folder.
std::shared_ptr<const engine::Source> source_of(const std::string& text);

/// The model of a pipeline with these nodes and no stages. Call it within Workers::enter. Throws for any fault.
std::unique_ptr<engine::Model> model_of(const Json& nodes, engine::Workers& workers, std::uint64_t seed = 0,
                                        const Json& subgraphs = Json::object());

engine::Port port_of(const engine::Model& model, const std::string& name);

Tensor tensor_of(const weft_value& tensor);

}  // namespace weft::testing
