// Adds the node types to schema.json. There and here, {"expandable": S} stands for "S, null, a var, or a $match whose
// branches are any of these", and is written out last.
#include <cmath>

#include "engine/catalog/catalog.hpp"
#include "engine/catalog/document.hpp"
#include "engine/catalog/wording.hpp"

namespace weft::engine {
namespace {

constexpr const char* skeleton =
#include "schema.json.inc"
    ;

Document reference(const std::string& definition) { return {{"$ref", "#/$defs/" + definition}}; }

Document closed_object() { return {{"type", "object"}, {"additionalProperties", false}}; }

Document value_schema(const weft_parameter& parameter) {
  const std::vector<std::string> choices = strings_of(parameter.choices);
  switch (parameter.type) {
    case WEFT_FLAG:
      return {{"type", "boolean"}};
    case WEFT_CHOICE:
      return {{"enum", choices}};
    case WEFT_TEXT:
    case WEFT_PATH:
      return {{"type", Document::array({"string", "number"})}, {"examples", choices}};
    case WEFT_TEXTS:
      return reference("names");
    case WEFT_FUNCTION: {
      Document function = closed_object();
      function["required"] = Document::array({"from", "to"});
      function["properties"] = {{"from", reference("names")}, {"to", reference("names")}};
      return function;
    }
    default:
      Document number{{"type", parameter.type == WEFT_INTEGER ? "integer" : "number"}};
      if (parameter.type == WEFT_NUMBERS) number = {{"type", Document::array({"number", "array"})}, {"items", "self"}};
      if (parameter.minimum >= parameter.maximum) return number;
      if (std::isfinite(parameter.minimum)) number["minimum"] = parameter.minimum;
      if (std::isfinite(parameter.maximum)) number["maximum"] = parameter.maximum;
      return number;
  }
}

/// The parameter "schedule.kind" lies within the object "schedule".
void add_parameter(Document& object, const std::string& name, const weft_parameter& parameter) {
  const std::size_t dot = name.find('.');
  Document& member = object["properties"][name.substr(0, dot)];
  if (dot != std::string::npos) {
    if (member.is_null()) member["expandable"] = closed_object();
    return add_parameter(member["expandable"], name.substr(dot + 1), parameter);
  }
  member = {{"description", meaning_of(parameter) + " (" + type_text(parameter) + ")"},
            {"expandable", value_schema(parameter)}};
  if (parameter.default_json == nullptr) object["required"].push_back(name);
  if (const Document given = parsed(parameter.default_json); !given.is_null()) member["default"] = given;
}

Document inputs_schema(const NodeType& type) {
  Document inputs = closed_object();
  inputs["type"] = Document::array({"string", "array", "object"});
  inputs["items"] = reference("text");
  std::string hover = "Its inputs, in order:";
  for (const weft_port& port : type.inputs) {
    hover += std::string("\n") + port.name + ": " + type_text(port);
    Document& member = inputs["properties"][port.name] = reference("names");
    member["description"] = type_text(port) + ". " + port.summary;
    if ((port.flags & WEFT_PORT_VARIADIC) != 0) inputs["additionalProperties"] = reference("names");
  }
  return {{"description", hover}, {"expandable", inputs}};
}

Document node_schema(const NodeType& type) {
  Document node = closed_object();
  node["description"] = type.table.summary;
  node["properties"] = {
      {"type", {{"description", type.table.summary}}}, {"repeat", true}, {"share", true}, {"frozen", true}};
  if (!type.inputs.empty()) node["properties"]["in"] = inputs_schema(type);
  if (!type.inputs.empty() && (type.inputs[0].flags & WEFT_PORT_OPTIONAL) == 0) node["required"].push_back("in");
  if (type.table.role == WEFT_OPTIMIZER) {
    Document& trained = node["properties"]["weights"] = reference("names");
    trained["description"] = "The nodes that it trains; by default all that its loss depends on.";
  }
  for (const weft_parameter& parameter : type.parameters) add_parameter(node, parameter.name, parameter);
  return node;
}

/// `pointer` is where `schema` lies. As the "items" of an expandable schema, "self" is that schema.
void write_out(Document& schema, const std::string& pointer) {
  if (!schema.is_object()) return;
  if (schema.contains("expandable")) {
    Document plain = std::move(schema["expandable"]);
    schema.erase("expandable");
    const Document self{{"$ref", pointer}};
    if (plain.value("items", Document()) == "self") plain["items"] = self;
    write_out(plain, pointer + "/else/else");
    schema["if"] = {{"type", "object"}, {"required", Document::array({"$match"})}};
    schema["then"] = {{"properties", {{"$match", true}}}, {"additionalProperties", self}};
    schema["else"] = {{"if", reference("variable")}, {"else", std::move(plain)}};
    return;
  }
  for (auto member = schema.begin(); member != schema.end(); ++member) write_out(*member, pointer + "/" + member.key());
}

}  // namespace

std::string pipeline_schema(const Registry& registry) {
  Document schema = Document::parse(skeleton);
  Document& definitions = schema["$defs"];
  for (const auto& [name, type] : registry.types()) {
    definitions["node_type"]["expandable"]["anyOf"].push_back({{"const", name}, {"description", type.table.summary}});
    const Document chosen{{"properties", {{"type", {{"const", name}}}}}, {"required", Document::array({"type"})}};
    definitions["node"]["expandable"]["allOf"].push_back({{"if", chosen}, {"then", reference(name)}});
    definitions[name] = node_schema(type);
  }
  write_out(schema, "#");
  return printed(schema);
}

}  // namespace weft::engine
