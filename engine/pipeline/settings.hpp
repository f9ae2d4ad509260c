// Checks a node's parameters against their declarations.
#pragma once

#include <set>

#include "engine/pipeline/pipeline.hpp"

namespace weft::engine {

/// Resolves paths, and remembers where they were written.
struct PathLog {
  std::filesystem::path resolve(const Json& path, std::string_view what);

  std::set<Place> places;
};

/// Whether `key` is one that the engine reads on every node.
bool is_node_key(std::string_view key);

/// `node` is the node's object, with its vars put in. Throws PipelineError with all that is wrong.
std::vector<Setting> read_settings(const Json& node, const NodeType& type, const std::string& scope, PathLog& paths);

}  // namespace weft::engine
