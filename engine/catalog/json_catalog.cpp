#include "engine/catalog/catalog.hpp"
#include "engine/catalog/document.hpp"
#include "engine/catalog/wording.hpp"

namespace weft::engine {
namespace {

Document describe(const std::vector<weft_port>& ports) {
  Document list = Document::array();
  for (const weft_port& port : ports) {
    list.push_back({{"name", port.name},
                    {"summary", port.summary},
                    {"type", port.type},
                    {"shape", port.shape != nullptr ? Document(port.shape) : Document()},
                    {"optional", (port.flags & WEFT_PORT_OPTIONAL) != 0},
                    {"variadic", (port.flags & WEFT_PORT_VARIADIC) != 0}});
  }
  return list;
}

Document describe(const std::vector<weft_parameter>& parameters) {
  Document list = Document::array();
  for (const weft_parameter& parameter : parameters) {
    const bool ranged = parameter.minimum < parameter.maximum;
    list.push_back({{"name", parameter.name},
                    {"summary", meaning_of(parameter)},
                    {"type", kind_name(parameter)},
                    {"required", parameter.default_json == nullptr},
                    {"default", parsed(parameter.default_json)},
                    {"minimum", ranged ? Document(parameter.minimum) : Document()},
                    {"maximum", ranged ? Document(parameter.maximum) : Document()},
                    {"choices", strings_of(parameter.choices)}});
  }
  return list;
}

}  // namespace

std::string json_catalog(const NodeTypes& types, const std::vector<BrokenLibrary>& broken) {
  Document catalog{{"weft", 1}, {"nodes", Document::array()}, {"broken", Document::array()}};
  for (const NodeType* type : types) {
    catalog["nodes"].push_back({{"type", type->name},
                                {"summary", type->table.summary},
                                {"library", type->library.string()},
                                {"role", role_name(*type)},
                                {"differentiable", type->table.backward != nullptr},
                                {"inputs", describe(type->inputs)},
                                {"outputs", describe(type->outputs)},
                                {"parameters", describe(type->parameters)},
                                {"example", parsed(example_text(*type).c_str())}});
  }
  for (const BrokenLibrary& one : broken) {
    catalog["broken"].push_back({{"library", one.library.string()}, {"cause", one.cause}});
  }
  return printed(catalog);
}

}  // namespace weft::engine
