// What a node says about itself, once: checks, documentation, the schema and the tests all derive from it.
#pragma once

#include <weft/shape.hpp>

#include <charconv>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// One axis of a declared shape: a number, or a name. A name is an integer parameter, or is bound by the first input
/// that has it, or by Shapes::bind. "..." stands for any number of axes, once in a shape.
struct Extent {
  Extent(int fixed) : count(fixed) {}
  Extent(const char* symbol) : name(symbol) {}

  Index count = 0;
  std::string_view name;
};
using Extents = std::vector<Extent>;
inline const Extents scalar;

/// How a weight or state tensor starts.
struct Init {
  enum Kind { constant_value, uniform_value, normal_value, glorot_value } kind = constant_value;
  double value = 0;

  static Init constant(double value) { return {constant_value, value}; }
  static Init uniform(double bound) { return {uniform_value, bound}; }
  static Init normal(double deviation) { return {normal_value, deviation}; }
  /// Uniform within sqrt(6 / (rows + columns)), the last axis being the columns.
  static Init glorot() { return {glorot_value}; }
};

struct PortDeclaration {
  const char* name;
  const char* type;
  std::optional<Extents> extents;
  const char* summary = "";
  std::uint32_t flags = 0;

  PortDeclaration& about(const char* text) { return summary = text, *this; }
  PortDeclaration& optional() { return flags |= WEFT_PORT_OPTIONAL, *this; }
  /// The last input only: it takes a list, or an object whose keys become the values' names.
  PortDeclaration& variadic() { return flags |= WEFT_PORT_VARIADIC, *this; }
};

/// A parameter is required unless it has a default or is optional.
struct ParameterDeclaration {
  const char* name;
  std::int32_t type;
  const char* summary;
  std::vector<const char*> choices;
  std::vector<const char*> refusals;
  std::string default_json;
  double minimum = 0;
  double maximum = 0;

  ParameterDeclaration& optional() { return default_json = "null", *this; }
  /// A text, choice or path; or, for a list, its JSON.
  ParameterDeclaration& by_default(const char* value) {
    default_json = type == WEFT_NUMBERS || type == WEFT_TEXTS ? value : text('"', value, '"');
    return *this;
  }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  ParameterDeclaration& by_default(Number value) {
    if constexpr (std::is_same_v<Number, bool>) {
      default_json = value ? "true" : "false";
    } else {
      std::array<char, 32> digits{};
      default_json.assign(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    }
    return *this;
  }
  ParameterDeclaration& range(double low, double high) { return minimum = low, maximum = high, *this; }
  ParameterDeclaration& at_least(double low) { return range(low, std::numeric_limits<double>::infinity()); }
  /// A choice that users will try, with the reason why it is not offered.
  ParameterDeclaration& refuse(const char* choice, const char* reason) {
    refusals.insert(refusals.end(), {choice, reason});
    return *this;
  }
};

struct TensorDeclaration {
  std::int32_t kind;
  const char* name;
  Extents extents;
  Init init;
};

/// All strings are kept by pointer: pass literals.
class Declaration {
 public:
  void summary(const char* text) { summary_text = text; }

  /// `type` is an element type, a record's type, "tensor", "any", or alternatives such as "f32|structure.patches".
  /// Without extents any shape is accepted. A record's extents, if given, are one name: its count of items.
  PortDeclaration& input(const char* name, const char* type, std::optional<Extents> extents = std::nullopt) {
    return inputs.emplace_back(PortDeclaration{name, type, std::move(extents)});
  }
  PortDeclaration& input(const char* name, Type type) { return input(name, type_name(type)); }
  PortDeclaration& input(const char* name, Type type, Extents extents) {
    return input(name, type_name(type), std::move(extents));
  }
  PortDeclaration& input(const char* name, const char* type, std::initializer_list<Extent> extents) {
    return input(name, type, Extents(extents));
  }

  /// An output without extents gets its shape, or its fields, in the node's `shapes`.
  PortDeclaration& output(const char* name, const char* type) {
    return outputs.emplace_back(PortDeclaration{name, type});
  }
  PortDeclaration& output(const char* name, Type type) { return output(name, type_name(type)); }
  PortDeclaration& output(const char* name, Type type, Extents extents) {
    return outputs.emplace_back(PortDeclaration{name, type_name(type), std::move(extents)});
  }

  ParameterDeclaration& flag(const char* name, const char* about) { return add(name, WEFT_FLAG, about); }
  ParameterDeclaration& integer(const char* name, const char* about) { return add(name, WEFT_INTEGER, about); }
  ParameterDeclaration& number(const char* name, const char* about) { return add(name, WEFT_NUMBER, about); }
  ParameterDeclaration& text(const char* name, const char* about) { return add(name, WEFT_TEXT, about); }
  ParameterDeclaration& numbers(const char* name, const char* about) { return add(name, WEFT_NUMBERS, about); }
  ParameterDeclaration& texts(const char* name, const char* about) { return add(name, WEFT_TEXTS, about); }
  /// A part of the graph that a writer evaluates with Call::evaluate.
  ParameterDeclaration& function(const char* name, const char* about) { return add(name, WEFT_FUNCTION, about); }
  ParameterDeclaration& choice(const char* name, std::vector<const char*> choices, const char* about) {
    return add(name, WEFT_CHOICE, about, std::move(choices));
  }
  /// An existing file or folder to read, or one of the `built_in` names.
  ParameterDeclaration& path(const char* name, const char* about, std::vector<const char*> built_in = {}) {
    return add(name, WEFT_PATH, about, std::move(built_in));
  }

  /// Tensors that depend on parameters are declared in the node's `shapes`, and come after these.
  void weight(const char* name, Extents extents, Init init = {}) {
    tensors.push_back({WEFT_WEIGHT, name, std::move(extents), init});
  }
  void state(const char* name, Extents extents, Init init = {}) {
    tensors.push_back({WEFT_STATE, name, std::move(extents), init});
  }
  void prepared(const char* name, Extents extents) { tensors.push_back({WEFT_PREPARED, name, std::move(extents)}); }

  /// Items along this axis do not affect each other, so the engine may call the node on shards of them. An output
  /// without the axis is a sum over the items: `forward` adds its shard's part to it.
  void independent_along(const char* axis) { item_axis = axis, independent = true; }
  /// Marks the items' axis for later nodes, although this one needs all of them at once.
  void needs_all_of(const char* axis) { item_axis = axis; }

  /// The outputs depend on the clock, so the node is never hoisted.
  void varying() { role = WEFT_VARYING; }
  /// The node runs once, on constant inputs, and `forward` allocates its outputs through Make arguments.
  void constant() { role = WEFT_CONSTANT; }
  void writer() { role = WEFT_WRITER; }
  void optimizer() { role = WEFT_OPTIMIZER; }
  /// The engine inserts this node wherever such a record meets a port that needs a tensor.
  void converts(const char* record) { converted_record = record; }

  /// The "nodes" object of a pipeline that uses this node, sized by $n. It is tested at `small`, and timed at both.
  void example(const char* nodes, Index small = 5, Index large = 10000) {
    example_nodes = nodes;
    example_small = small;
    example_large = large;
  }

  const char* summary_text = "";
  std::int32_t role = WEFT_COMPUTE;
  std::deque<PortDeclaration> inputs, outputs;
  std::deque<ParameterDeclaration> parameters;
  std::vector<TensorDeclaration> tensors;
  std::string_view item_axis;
  bool independent = false;
  const char* converted_record = nullptr;
  const char* example_nodes = nullptr;
  Index example_small = 0;
  Index example_large = 0;

 private:
  ParameterDeclaration& add(const char* name, std::int32_t type, const char* about,
                            std::vector<const char*> choices = {}) {
    return parameters.emplace_back(ParameterDeclaration{name, type, about, std::move(choices)});
  }
};

/// Extents as documentation shows them: [2, points]
inline std::string spell(const Extents& extents) {
  std::string spelling;
  for (const Extent& extent : extents) {
    spelling += spelling.empty() ? "" : ", ";
    spelling += extent.name.empty() ? std::to_string(extent.count) : std::string(extent.name);
  }
  return text('[', spelling, ']');
}

}  // namespace weft
