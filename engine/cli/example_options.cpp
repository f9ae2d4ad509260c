#include "engine/cli/example_options.hpp"

namespace weft::cli {
namespace fs = std::filesystem;

std::vector<Option> ExampleOptions::options(const std::string& argument) {
  return {{argument, "The plugin's .so file.", &library},
          {"--node", "Only this node type.", &node},
          {"--samples", "The folder of the files that examples name; by default the current one.", &samples},
          plugins.option()};
}

engine::Registry ExampleOptions::registry() const {
  if (library.empty()) return plugins.registry();
  if (!fs::is_regular_file(library)) throw InputError(library, ": no such file");
  engine::Registry registry(engine::Registry::search_path({plugins.folders.begin(), plugins.folders.end()}), library);
  for (const engine::BrokenLibrary& broken : registry.broken()) {
    if (broken.library == fs::canonical(library)) throw InputError(library, " cannot be used: ", broken.cause);
  }
  return registry;
}

std::vector<const engine::NodeType*> ExampleOptions::types(const engine::Registry& registry) const {
  std::vector<const engine::NodeType*> chosen;
  std::vector<std::string> known;
  for (const auto& [name, type] : registry.types()) {
    if (!library.empty() && type.library != fs::canonical(library)) continue;
    known.push_back(name);
    if (node.empty() || node == name) chosen.push_back(&type);
  }
  if (known.empty()) throw InputError(library.empty() ? "no plugin is installed" : library + " declares no node");
  if (chosen.empty()) throw InputError("--node: ", engine::unknown("node type", node, known));
  return chosen;
}

}  // namespace weft::cli
