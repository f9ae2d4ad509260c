#include <fmt/format.h>

#include <algorithm>

#include "engine/catalog/catalog.hpp"
#include "engine/catalog/wording.hpp"

namespace weft::engine {
namespace {

/// Keeps a formula from being read as a table's border, emphasis or a tag. Code spans stay as they are.
std::string escaped(std::string_view words) {
  std::string safe;
  bool code = false;
  for (const char letter : words) {
    code = code != (letter == '`');
    if (letter == '|' || (!code && (letter == '*' || letter == '<'))) safe += '\\';
    safe += letter;
  }
  return safe;
}

std::string section(const NodeType& type) {
  std::string page =
      fmt::format("\n### {}\n\n{} ({})\n\n| | name | type | default | meaning |\n|---|---|---|---|---|\n", type.name,
                  escaped(type.table.summary), behaviour_of(type));
  for (const auto& [kind, ports] : {std::pair("input", &type.inputs), std::pair("output", &type.outputs)}) {
    for (const weft_port& port : *ports) {
      page += fmt::format("| {} | `{}` | {} | | {} |\n", kind, port.name, type_text(port), escaped(port.summary));
    }
  }
  for (const weft_parameter& parameter : type.parameters) {
    page += fmt::format("| parameter | `{}` | {} | {} | {} |\n", parameter.name, escaped(type_text(parameter)),
                        escaped(default_text(parameter)), escaped(meaning_of(parameter)));
  }
  const std::string example = example_text(type);
  return example.empty() ? page : page + "\n```json\n" + example + "\n```\n";
}

}  // namespace

std::string markdown_reference(const NodeTypes& types) {
  std::string index;
  std::string sections;
  std::string plugin;
  for (const NodeType* type : types) {
    const bool first = plugin != plugin_of(*type);
    plugin = plugin_of(*type);
    if (first) sections += "\n## " + plugin + "\n";
    sections += section(*type);
    std::string anchor = type->name;
    std::erase(anchor, '.');
    index += fmt::format("{}[{}](#{})", first ? "\n- **" + plugin + "**: " : ", ",
                         type->name.substr(type->name.find('.') + 1), anchor);
  }
  return "# Nodes\n\nThis page is generated from the nodes' declarations by `weft nodes --markdown`; `./dev build "
         "node_reference` updates it.\n`weft nodes TYPE` shows one entry. Each example is the `\"nodes\"` of a "
         "[pipeline](pipelines.md).\n" +
         index + "\n" + sections;
}

}  // namespace weft::engine
