#include "engine/catalog/wording.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/pipeline/vars.hpp"

namespace weft::engine {

std::string role_name(const NodeType& type) {
  return std::array{"compute", "varying", "constant", "writer", "optimizer"}.at(type.table.role);
}

std::string behaviour_of(const NodeType& type) {
  if (type.table.role == WEFT_CONSTANT) return "runs once, on constant inputs";
  if (type.table.role == WEFT_WRITER) return "a writer, for a \"run\" stage";
  if (type.table.role == WEFT_OPTIMIZER) return "an optimizer, for a \"train\" stage";
  std::string words = type.table.backward != nullptr ? "differentiable" : "no gradient";
  if (type.table.role == WEFT_VARYING) words += "; changes from step to step";
  if (type.table.converts != nullptr) words += text("; inserted where a ", type.table.converts, " must be a tensor");
  return words;
}

std::string plugin_of(const NodeType& type) { return type.name.substr(0, type.name.find('.')); }

std::string type_text(const weft_port& port) {
  std::string words;
  for (const char letter : std::string_view(port.type)) words += letter == '|' ? " or " : std::string(1, letter);
  if (port.shape != nullptr) words += port.shape == std::string_view("[]") ? " scalar" : text(' ', port.shape);
  if ((port.flags & WEFT_PORT_VARIADIC) != 0) words += ", one or more";
  if ((port.flags & WEFT_PORT_OPTIONAL) != 0) words += ", optional";
  return words;
}

std::string kind_name(const weft_parameter& parameter) {
  return std::array{"flag", "integer", "number", "text", "choice", "path", "numbers", "texts", "function"}.at(
      parameter.type);
}

std::string type_text(const weft_parameter& parameter) {
  std::vector<std::string> choices = strings_of(parameter.choices);
  if (parameter.type == WEFT_CHOICE) return alternatives(choices);
  if (parameter.type == WEFT_FUNCTION) return R"({"from": ports, "to": ports})";
  const std::string kind = kind_name(parameter);
  if (!choices.empty()) return kind + ", " + alternatives(choices);
  if (parameter.minimum >= parameter.maximum) return kind;
  if (std::isinf(parameter.maximum)) return fmt::format("{}, at least {}", kind, parameter.minimum);
  return fmt::format("{}, {} to {}", kind, parameter.minimum, parameter.maximum);
}

std::string default_text(const weft_parameter& parameter) {
  if (parameter.default_json == nullptr) return "required";
  return parameter.default_json == std::string_view("null") ? "optional" : parameter.default_json;
}

std::string meaning_of(const weft_parameter& parameter) {
  std::string words = parameter.summary;
  const std::vector<std::string> refusals = strings_of(parameter.refusals);
  for (std::size_t index = 0; index + 1 < refusals.size(); index += 2) {
    words += text(" \"", refusals[index], "\" is refused: ", refusals[index + 1],
                  refusals[index + 1].ends_with('.') ? "" : ".");
  }
  return words;
}

std::string example_text(const NodeType& type) {
  if (type.table.example == nullptr) return "";
  const Json size{.kind = Json::Kind::number, .number = static_cast<double>(type.table.example_small)};
  const auto source = std::make_shared<Source>(Source{"example of " + type.name, type.table.example});
  try {
    Allowance allowance;
    return substitute(parse_json(source), {{"n", size}}, allowance).dump(1);
  } catch (const PipelineError&) {
    // One plugin's slip must not spoil the catalog; `weft plugin test` reports it.
    return "";
  } catch (const TooLarge&) {
    return "";
  }
}

}  // namespace weft::engine
