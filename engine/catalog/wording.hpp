// A node type's declaration in words, for every form of the catalog.
#pragma once

#include "engine/plugin/registry.hpp"

namespace weft::engine {

/// "compute", "varying", "constant", "writer" or "optimizer".
std::string role_name(const NodeType& type);
/// How the engine treats the node, such as "differentiable".
std::string behaviour_of(const NodeType& type);
/// "core" for core.linear.
std::string plugin_of(const NodeType& type);

/// "f32 [2, points], optional"
std::string type_text(const weft_port& port);
/// "integer", "choice" ...
std::string kind_name(const weft_parameter& parameter);
/// "integer, at least 1", or the choices.
std::string type_text(const weft_parameter& parameter);
/// "required", "optional", or the default as JSON.
std::string default_text(const weft_parameter& parameter);
/// Its summary, and why each refused choice is.
std::string meaning_of(const weft_parameter& parameter);

/// The example's nodes as JSON, one a line, at its small size. Empty if there is none.
std::string example_text(const NodeType& type);

}  // namespace weft::engine
