// What the commands that run the nodes' own examples share.
#pragma once

#include "engine/cli/options.hpp"

namespace weft::cli {

struct ExampleOptions {
  /// `argument` is "LIBRARY" or "[LIBRARY]".
  std::vector<Option> options(const std::string& argument);
  /// All installed plugins, with `library` in place of any of the same file name. Throws InputError.
  engine::Registry registry() const;
  /// The library's node types, or without one all; only `node` if that is given. Throws InputError.
  std::vector<const engine::NodeType*> types(const engine::Registry& registry) const;

  std::string library, node;
  std::string samples = ".";
  PluginOptions plugins;
};

}  // namespace weft::cli
