// Finds and loads plugins, and knows the node types that they declare.
#pragma once

#include <weft/abi.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft::engine {

/// A plugin's tables, copied out at this engine's sizes: what an older plugin lacks is zero.
struct NodeType {
  weft_node table{};
  std::string name;
  std::vector<weft_port> inputs, outputs;
  std::vector<weft_parameter> parameters;
  std::filesystem::path library;
};

/// The entries of a list of strings that ends in NULL, or is NULL.
std::vector<std::string> strings_of(const char* const* list);

/// Whether a port's `type` admits an element type ("f32") or a record type.
bool admits(std::string_view port_type, std::string_view type);

struct BrokenLibrary {
  std::filesystem::path library;
  std::string cause;
};

class Registry {
 public:
  /// The plugins beside the program, then WEFT_PLUGIN_PATH, then `extra`.
  static std::vector<std::filesystem::path> search_path(const std::vector<std::filesystem::path>& extra = {});

  /// Loads every .so file in `folders`. One that cannot be loaded is only recorded. The library `preferred` takes the
  /// place of any with its file name.
  explicit Registry(std::vector<std::filesystem::path> folders, const std::filesystem::path& preferred = {});

  void load(const std::filesystem::path& library);

  /// Null for a type that no library declares, or that two do.
  const NodeType* find(std::string_view name) const;
  /// Why `find` has no such type, and what to do about it.
  std::string explain_missing(const std::string& name) const;
  const NodeType* converter_of(std::string_view record) const;

  const std::map<std::string, NodeType, std::less<>>& types() const { return types_; }
  const std::vector<BrokenLibrary>& broken() const { return broken_; }
  const std::vector<std::filesystem::path>& folders() const { return folders_; }

 private:
  void add(NodeType type);

  std::vector<std::filesystem::path> folders_;
  std::vector<std::filesystem::path> loaded_;
  std::map<std::string, NodeType, std::less<>> types_;
  std::map<std::string, std::string, std::less<>> clashes_;
  std::vector<BrokenLibrary> broken_;
};

}  // namespace weft::engine
