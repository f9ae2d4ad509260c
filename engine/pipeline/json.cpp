#include "engine/pipeline/json.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/pipeline/json_text.hpp"

namespace weft::engine {
namespace {

void write(const Json& value, int spread, int depth, std::string& out) {
  using enum Json::Kind;
  if (value.is(null)) out += "null";
  if (value.is(flag)) out += value.number != 0 ? "true" : "false";
  if (value.is(number)) out += fmt::format("{}", value.number);
  if (value.is(text)) out += json_string(value.text);
  if (!value.is(list) && !value.is(object)) return;
  const bool broken = depth < spread && !value.items.empty();
  out += value.is(list) ? '[' : '{';
  for (const Json& item : value.items) {
    if (&item != value.items.data()) out += broken ? "," : ", ";
    if (broken) out.append("\n").append(2 * static_cast<std::size_t>(depth + 1), ' ');
    if (value.is(object)) out += json_string(item.key) + ": ";
    write(item, spread, depth + 1, out);
  }
  if (broken) out.append("\n").append(2 * static_cast<std::size_t>(depth), ' ');
  out += value.is(list) ? ']' : '}';
}

std::string brief(const Json& value) {
  if (value.is(Json::Kind::list)) return "a list";
  if (value.is(Json::Kind::object)) return "an object";
  return value.is(Json::Kind::text) ? "the text " + in_quotes(value.text) : value.dump();
}

}  // namespace

const Json* Json::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Json::key);
  return !is(Kind::object) || found == items.end() || found->is(Kind::null) ? nullptr : &*found;
}

const Json& Json::at(std::string_view name) const {
  if (const Json* found = find(name)) return *found;
  throw PipelineError(key_place.source ? key_place : place, fmt::format("\"{}\" is missing", name));
}

Json& Json::member(std::string_view name) {
  const auto found = std::ranges::find(items, name, &Json::key);
  return found != items.end() ? *found
                              : items.emplace_back(Json{.place = place, .key = std::string(name), .key_place = place});
}

void Json::assign(Json value) {
  value.key = std::move(key);
  value.key_place = std::move(key_place);
  *this = std::move(value);
}

const Json& Json::expect(Kind wanted, std::string_view what) const {
  if (is(wanted)) return *this;
  constexpr std::array names{"null", "true or false", "a number", "text", "a list", "an object"};
  throw PipelineError(place,
                      fmt::format("\"{}\" must be {}, not {}", what, names.at(static_cast<int>(wanted)), brief(*this)));
}

std::int64_t Json::as_integer(std::string_view what, std::int64_t least, std::int64_t most) const {
  if (!is(Kind::number) || number != std::floor(number)) {
    throw PipelineError(place, fmt::format("\"{}\" must be a whole number, not {}", what, brief(*this)));
  }
  if (number < static_cast<double>(least) || number > static_cast<double>(most)) {
    throw PipelineError(place, fmt::format("\"{}\" must be from {} to {}, not {}", what, least, most, number));
  }
  return static_cast<std::int64_t>(number);
}

std::vector<const Json*> Json::as_list() const {
  std::vector<const Json*> list;
  if (!is(Kind::list) && !is(Kind::null)) list.push_back(this);
  for (const Json& item : items) {
    if (is(Kind::list) && !item.is(Kind::null)) list.push_back(&item);
  }
  return list;
}

void Json::allow_only(const std::vector<std::string>& known) const {
  Diagnostics faults;
  for (const Json& item : items) {
    if (std::ranges::find(known, item.key) == known.end())
      faults.add(item.key_place, "", unknown("key", item.key, known));
  }
  faults.throw_if_any();
}

std::string Json::dump(int spread) const {
  std::string out;
  write(*this, spread, 0, out);
  return out;
}

}  // namespace weft::engine
