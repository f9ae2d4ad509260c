#include "engine/pipeline/settings.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <cmath>

namespace weft::engine {
namespace {

using Members = std::vector<std::pair<std::string, const Json*>>;

/// {"schedule": {"kind": ...}} gives the parameter "schedule.kind".
void flatten(const Json& object, const std::string& prefix, const std::vector<std::string>& names, Members& members) {
  for (const Json& member : object.items) {
    if (prefix.empty() && is_node_key(member.key)) continue;
    const std::string name = prefix + member.key;
    const bool group = std::ranges::any_of(names, [&](const std::string& one) { return one.starts_with(name + "."); });
    if (!group) {
      members.emplace_back(name, &member);
    } else if (!member.is(Json::Kind::null)) {
      flatten(member.expect(Json::Kind::object, name), name + ".", names, members);
    }
  }
}

/// A name that looks like a number, such as 1.50 or 2e3, is taken as it was typed.
std::string as_written(const Json& value, std::string_view what) {
  if (!value.is(Json::Kind::number)) return value.as_text(what);
  const std::string typed = value.place.source->text.substr(value.place.offset, value.place.length);
  return parse_number(typed) == value.number ? typed : value.dump();
}

double ranged(const Json& value, const weft_parameter& parameter) {
  const double number = value.expect(Json::Kind::number, parameter.name).number;
  if (parameter.minimum >= parameter.maximum || (number >= parameter.minimum && number <= parameter.maximum))
    return number;
  const std::string range = std::isinf(parameter.maximum)
                                ? fmt::format("at least {}", parameter.minimum)
                                : fmt::format("from {} to {}", parameter.minimum, parameter.maximum);
  throw PipelineError(value.place, fmt::format("\"{}\" must be {}, not {}", parameter.name, range, number));
}

/// The index of the choice, whatever its letter case, or -1.
std::int64_t choose(const Json& value, const weft_parameter& parameter) {
  const std::string word = lower_case(value.as_text(parameter.name));
  const std::vector<std::string> refusals = strings_of(parameter.refusals);
  for (std::size_t index = 0; index + 1 < refusals.size(); index += 2) {
    if (lower_case(refusals[index]) != word) continue;
    throw PipelineError(value.place,
                        fmt::format("{} \"{}\" is refused: {}", parameter.name, word, refusals[index + 1]));
  }
  const std::vector<std::string> choices = strings_of(parameter.choices);
  const auto found = std::ranges::find(choices, word, lower_case);
  return found == choices.end() ? -1 : found - choices.begin();
}

/// Lists may nest, as rows of a table do.
void collect_numbers(const Json& value, const weft_parameter& parameter, std::vector<double>& numbers) {
  if (!value.is(Json::Kind::list)) return numbers.push_back(ranged(value, parameter));
  for (const Json* item : value.as_list()) collect_numbers(*item, parameter, numbers);
}

Setting read_setting(const Json& value, const weft_parameter& parameter, const std::string& scope, PathLog& paths) {
  constexpr std::int64_t largest_exact = std::int64_t{1} << 53;
  Setting setting{.given = true, .place = value.place};
  switch (parameter.type) {
    case WEFT_FLAG:
      setting.integer = value.as_flag(parameter.name) ? 1 : 0;
      break;
    case WEFT_INTEGER:
      setting.integer = value.as_integer(parameter.name, -largest_exact, largest_exact);
      [[fallthrough]];
    case WEFT_NUMBER:
      setting.number = ranged(value, parameter);
      break;
    case WEFT_TEXT:
      setting.text = as_written(value, parameter.name);
      break;
    case WEFT_CHOICE:
    case WEFT_PATH:
      setting.integer = value.is(Json::Kind::number) && parameter.type == WEFT_PATH ? -1 : choose(value, parameter);
      if (setting.integer < 0 && parameter.type == WEFT_CHOICE) {
        throw PipelineError(value.place, unknown(parameter.name, value.text, strings_of(parameter.choices)));
      }
      setting.text =
          setting.integer < 0 ? paths.resolve(value, parameter.name).string() : parameter.choices[setting.integer];
      break;
    case WEFT_NUMBERS:
      collect_numbers(value, parameter, setting.numbers);
      setting.integer = std::ssize(setting.numbers);
      break;
    case WEFT_TEXTS:
      for (const Json* item : value.as_list()) setting.texts.push_back(item->as_text(parameter.name));
      setting.integer = std::ssize(setting.texts);
      break;
    default:
      value.expect(Json::Kind::object, parameter.name).allow_only({"from", "to"});
      for (const Json* port : value.at("from").as_list()) setting.from.push_back(reference_to(*port, scope));
      for (const Json* port : value.at("to").as_list()) setting.to.push_back(reference_to(*port, scope));
  }
  return setting;
}

Setting default_setting(const Json& node, const NodeType& type, const weft_parameter& parameter, PathLog& paths) {
  if (parameter.default_json == nullptr) {
    throw PipelineError(node.key_place,
                        fmt::format("{} needs \"{}\": {}", type.name, parameter.name, parameter.summary));
  }
  const std::string label = fmt::format("the default of \"{}\" in {}", parameter.name, type.name);
  const Json value = parse_json(std::make_shared<Source>(Source{label, parameter.default_json, {}, false}));
  Setting setting = value.is(Json::Kind::null) ? Setting{} : read_setting(value, parameter, "", paths);
  setting.place = node.key_place;
  return setting;
}

}  // namespace

std::filesystem::path PathLog::resolve(const Json& path, std::string_view what) {
  const std::string written = as_written(path, what);
  if (written.empty()) throw PipelineError(path.place, fmt::format("\"{}\" must name a file or folder", what));
  places.insert(path.place);
  return path.place.source->folder / written;
}

bool is_node_key(std::string_view key) {
  return key == "type" || key == "in" || key == "repeat" || key == "share" || key == "frozen" || key == "weights";
}

std::vector<Setting> read_settings(const Json& node, const NodeType& type, const std::string& scope, PathLog& paths) {
  std::vector<std::string> names;
  for (const weft_parameter& parameter : type.parameters) names.emplace_back(parameter.name);
  Members members;
  flatten(node, "", names, members);
  Diagnostics faults;
  std::vector<const Json*> values(names.size());
  for (const auto& [name, value] : members) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      std::vector<std::string> known = names;
      known.insert(known.end(), {"in", "repeat"});
      faults.add(value->key_place, "", unknown("parameter", name, known));
    } else if (!value->is(Json::Kind::null)) {
      values[found - names.begin()] = value;
    }
  }
  // A misspelt parameter would otherwise be reported again as a missing one.
  const bool misspelt = !faults.empty();
  std::vector<Setting> settings(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    faults.attempt("", [&] {
      if (values[index] != nullptr) {
        settings[index] = read_setting(*values[index], type.parameters[index], scope, paths);
        settings[index].written = true;
      } else if (!misspelt) {
        settings[index] = default_setting(node, type, type.parameters[index], paths);
      }
    });
  }
  faults.throw_if_any();
  return settings;
}

}  // namespace weft::engine
