#include <fmt/format.h>

#include "engine/catalog/catalog.hpp"
#include "engine/cli/options.hpp"

namespace weft::cli {
namespace {

struct Nodes {
  Command describe() {
    return {"nodes",
            "Lists the installed node types, or shows one's ports, parameters and example.",
            {{"[TYPE]", "A node type, or a plugin's name.", &wanted},
             {"--json", "For programs.", &json},
             {"--markdown", "As a reference page.", &markdown},
             plugins.option()}};
  }

  int run() const {
    const engine::Registry registry = plugins.registry();
    engine::NodeTypes types;
    for (const auto& [name, type] : registry.types()) {
      if (wanted.empty() || name == wanted || name.starts_with(wanted + ".")) types.push_back(&type);
    }
    if (types.empty() && !wanted.empty()) throw InputError(registry.explain_missing(wanted));
    fmt::print("{}", json                               ? engine::json_catalog(types, registry.broken())
                     : markdown                         ? engine::markdown_reference(types)
                     : registry.find(wanted) != nullptr ? engine::manual_page(*types[0])
                                                        : engine::listing(types));
    std::fflush(stdout);
    for (const engine::BrokenLibrary& broken : registry.broken()) {
      fmt::print(stderr, "warning: {} cannot be used: {}\n", broken.library.string(), broken.cause);
    }
    return done;
  }

  std::string wanted;
  bool json = false;
  bool markdown = false;
  PluginOptions plugins;
};

const bool registered = register_command<Nodes>();

}  // namespace
}  // namespace weft::cli
