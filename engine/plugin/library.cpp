#include "engine/plugin/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstring>

namespace weft::engine {
namespace {

template <class Table>
Table sized_copy(const Table& table) {
  Table copy{};
  std::memcpy(&copy, &table, std::min<std::size_t>(table.size, sizeof(Table)));
  return copy;
}

template <class Table>
std::vector<Table> copy_list(const Table* const* list, const std::string& node) {
  std::vector<Table> copies;
  for (; list != nullptr && *list != nullptr; ++list) {
    Table& copy = copies.emplace_back(sized_copy(**list));
    if (copy.name == nullptr) throw std::runtime_error(fmt::format("a port or parameter of \"{}\" has no name", node));
    if (copy.summary == nullptr) copy.summary = "";
    if constexpr (std::is_same_v<Table, weft_port>) {
      if (copy.type == nullptr) copy.type = "any";
    }
  }
  return copies;
}

NodeType read_type(const weft_node& declared, const std::filesystem::path& library) {
  NodeType type{.table = sized_copy(declared), .library = library};
  if (type.table.name == nullptr || type.table.forward == nullptr) {
    throw std::runtime_error("one of its nodes has no name or no forward function");
  }
  if (type.table.summary == nullptr) type.table.summary = "";
  type.name = type.table.name;
  if (type.table.role < WEFT_COMPUTE || type.table.role > WEFT_OPTIMIZER) {
    throw std::runtime_error(fmt::format("\"{}\" has a role that this Weft does not know", type.name));
  }
  type.inputs = copy_list(type.table.inputs, type.name);
  type.outputs = copy_list(type.table.outputs, type.name);
  type.parameters = copy_list(type.table.parameters, type.name);
  for (const weft_parameter& parameter : type.parameters) {
    if (parameter.type < WEFT_FLAG || parameter.type > WEFT_FUNCTION) {
      throw std::runtime_error(fmt::format("\"{}\" has a type of parameter that this Weft does not know", type.name));
    }
    for (const std::string_view reserved : {"type", "in", "repeat", "share", "frozen", "weights"}) {
      if (parameter.name != reserved) continue;
      throw std::runtime_error(
          fmt::format("\"{}\" has a parameter \"{}\", a key that pipelines reserve", type.name, reserved));
    }
  }
  return type;
}

}  // namespace

std::filesystem::path installation_prefix() { return boost::dll::program_location().parent_path().parent_path(); }

std::filesystem::path best_build_of(const std::filesystem::path& library) {
  std::filesystem::path best = library;
#ifdef __x86_64__
  const char* highest = std::getenv("WEFT_CPU_LEVEL");
  for (const auto& [level, supported] : {std::pair("x86-64-v2", __builtin_cpu_supports("x86-64-v2")),
                                         std::pair("x86-64-v3", __builtin_cpu_supports("x86-64-v3")),
                                         std::pair("x86-64-v4", __builtin_cpu_supports("x86-64-v4"))}) {
    if (!supported || (highest != nullptr && std::string_view(level) > highest)) break;
    const std::filesystem::path build = library.parent_path() / level / library.filename();
    if (std::filesystem::exists(build)) best = build;
  }
#endif
  return best;
}

std::vector<NodeType> load_library(const std::filesystem::path& library) {
  namespace mode = boost::dll::load_mode;
  // RTLD_NODELETE keeps the code mapped after the handle closes.
  const auto flags = static_cast<mode::type>(static_cast<int>(mode::rtld_now | mode::rtld_local) | RTLD_NODELETE);
  const boost::dll::shared_library opened(library, flags);
  if (!opened.has("weft_plugin_entry")) throw std::runtime_error("it does not export weft_plugin_entry");
  const weft_plugin* plugin = opened.get<const weft_plugin*()>("weft_plugin_entry")();
  if (plugin == nullptr) throw std::runtime_error("its weft_plugin_entry returned NULL");
  if (plugin->abi_version != WEFT_ABI_VERSION) {
    throw std::runtime_error(fmt::format("it was built for ABI version {}, and this Weft has version {}; rebuild it",
                                         plugin->abi_version, WEFT_ABI_VERSION));
  }
  std::vector<NodeType> types;
  for (const weft_node* const* node = plugin->nodes; node != nullptr && *node != nullptr; ++node) {
    types.push_back(read_type(**node, library));
  }
  return types;
}

}  // namespace weft::engine
