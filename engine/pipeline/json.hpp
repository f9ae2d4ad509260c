// JSON in which every value remembers where it was written.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/pipeline/diagnostics.hpp"

namespace weft::engine {

inline constexpr int nesting_limit = 64;

/// The checked accessors throw PipelineError at the value's place; `what` names the value in that message.
struct Json {
  enum class Kind { null, flag, number, text, list, object };

  Kind kind = Kind::null;
  /// Also a flag, as 0 or 1.
  double number = 0;
  std::string text;
  /// A list's items, or an object's members in their order.
  std::vector<Json> items;
  Place place;
  /// For a member of an object.
  std::string key;
  Place key_place;

  bool is(Kind wanted) const { return kind == wanted; }
  /// An object's member, or null if it is absent or `null`.
  const Json* find(std::string_view name) const;
  const Json& at(std::string_view name) const;
  /// An object's member, which is added as `null` if it is absent.
  Json& member(std::string_view name);
  /// Takes over a value, and keeps the key.
  void assign(Json value);

  const Json& expect(Kind wanted, std::string_view what) const;
  const std::string& as_text(std::string_view what) const { return expect(Kind::text, what).text; }
  bool as_flag(std::string_view what) const { return expect(Kind::flag, what).number != 0; }
  std::int64_t as_integer(std::string_view what, std::int64_t least, std::int64_t most) const;
  const std::vector<Json>& members(std::string_view what) const { return expect(Kind::object, what).items; }
  /// A list's items without its nulls; any other value stands for a list of one.
  std::vector<const Json*> as_list() const;
  /// Throws for each key of this object that is not `known`.
  void allow_only(const std::vector<std::string>& known) const;

  /// Objects and lists are broken over lines down to the depth `spread`.
  std::string dump(int spread = 0) const;
};

/// Comments are allowed; a repeated key is an error. Throws PipelineError.
Json parse_json(const std::shared_ptr<const Source>& source);

}  // namespace weft::engine
