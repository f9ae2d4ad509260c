#include "engine/plugin/registry.hpp"

#include <fmt/format.h>
#include <weft/error.hpp>
#include <weft/support/suggest.hpp>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "engine/plugin/library.hpp"

namespace weft::engine {
namespace fs = std::filesystem;

std::vector<std::string> strings_of(const char* const* list) {
  std::vector<std::string> strings;
  for (; list != nullptr && *list != nullptr; ++list) strings.emplace_back(*list);
  return strings;
}

bool admits(std::string_view port_type, std::string_view type) {
  const bool tensor = type == "f32" || type == "f64" || type == "i32" || type == "u8" || type == "tensor";
  while (true) {
    const std::string_view alternative = port_type.substr(0, port_type.find('|'));
    if (alternative == type || alternative == "any" || (alternative == "tensor" && tensor)) return true;
    if (alternative.size() == port_type.size()) return false;
    port_type.remove_prefix(alternative.size() + 1);
  }
}

std::vector<fs::path> Registry::search_path(const std::vector<fs::path>& extra) {
  std::vector<fs::path> folders{installation_prefix() / "lib" / "weft"};
  const char* variable = std::getenv("WEFT_PLUGIN_PATH");
  std::istringstream entries(variable != nullptr ? variable : "");
  for (std::string entry; std::getline(entries, entry, ':');) {
    // An empty entry means the current folder in other search paths, and that is never searched.
    if (!entry.empty()) folders.push_back(fs::absolute(entry));
  }
  for (const fs::path& folder : extra) {
    if (!fs::is_directory(folder)) throw InputError("--plugins: ", folder.string(), " is not a folder");
    folders.push_back(fs::absolute(folder));
  }
  return folders;
}

Registry::Registry(std::vector<fs::path> folders, const fs::path& preferred) : folders_(std::move(folders)) {
  for (const fs::path& folder : folders_) {
    std::vector<fs::path> libraries;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
      if (entry.path().extension() == ".so" && entry.path().filename() != preferred.filename())
        libraries.push_back(entry.path());
    }
    std::ranges::sort(libraries);
    for (const fs::path& library : libraries) load(best_build_of(library));
  }
  if (!preferred.empty()) load(fs::canonical(preferred));
}

void Registry::load(const fs::path& library) {
  try {
    const fs::path real = fs::canonical(library);
    if (std::ranges::find(loaded_, real) != loaded_.end()) return;
    loaded_.push_back(real);
    for (NodeType& type : load_library(real)) add(std::move(type));
  } catch (const std::exception& error) {
    broken_.push_back({library, error.what()});
  }
}

void Registry::add(NodeType type) {
  const std::string name = type.name;
  if (const auto earlier = types_.find(name); earlier != types_.end()) {
    clashes_[name] = fmt::format("the node type \"{}\" is declared twice, by {} and by {}; remove one", name,
                                 earlier->second.library.string(), type.library.string());
    broken_.push_back({type.library, clashes_[name]});
    types_.erase(earlier);
  } else if (!clashes_.contains(name)) {
    types_.emplace(name, std::move(type));
  }
}

const NodeType* Registry::find(std::string_view name) const {
  const auto found = types_.find(name);
  return found == types_.end() ? nullptr : &found->second;
}

const NodeType* Registry::converter_of(std::string_view record) const {
  for (const auto& [name, type] : types_) {
    if (type.table.converts != nullptr && record == type.table.converts) return &type;
  }
  return nullptr;
}

std::string Registry::explain_missing(const std::string& name) const {
  if (const auto clash = clashes_.find(name); clash != clashes_.end()) return clash->second;
  const std::string plugin = name.substr(0, name.find('.'));
  std::vector<std::string> known;
  bool plugin_loaded = false;
  for (const auto& [other, type] : types_) {
    known.push_back(other);
    plugin_loaded = plugin_loaded || other.starts_with(plugin + ".");
  }
  std::string message = fmt::format("unknown node type \"{}\"{}", name, did_you_mean(name, known));
  if (plugin_loaded || plugin == name) return message;
  message += fmt::format("\n  no plugin \"{}\" is loaded; Weft looked in", plugin);
  for (const fs::path& folder : folders_) message += "\n    " + folder.string();
  for (const BrokenLibrary& one : broken_) {
    message += fmt::format("\n  {} cannot be used: {}", one.library.string(), one.cause);
  }
  return message + "\n  add its folder with --plugins DIR or WEFT_PLUGIN_PATH";
}

}  // namespace weft::engine
