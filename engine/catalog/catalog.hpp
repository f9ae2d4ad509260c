// What is installed, for people and for programs. All of it derives from the nodes' declarations.
#pragma once

#include "engine/plugin/registry.hpp"

namespace weft::engine {

using NodeTypes = std::vector<const NodeType*>;

/// For a terminal: a line per type, under its library.
std::string listing(const NodeTypes& types);
/// For a terminal: ports, parameters and an example.
std::string manual_page(const NodeType& type);

/// The reference as one Markdown page.
std::string markdown_reference(const NodeTypes& types);

std::string json_catalog(const NodeTypes& types, const std::vector<BrokenLibrary>& broken);

/// The JSON Schema (2020-12) of pipelines that use these types.
std::string pipeline_schema(const Registry& registry);

}  // namespace weft::engine
