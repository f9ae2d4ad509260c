#include "engine/pipeline/vars.hpp"

#include <weft/support/strings.hpp>

#include <algorithm>

#include "engine/pipeline/arithmetic.hpp"

namespace weft::engine {
namespace {

/// How many copies of a var's value are held at once.
constexpr std::size_t copies_held = 3;

int depth_of(const Json& value) {
  int depth = 0;
  for (const Json& item : value.items) depth = std::max(depth, depth_of(item));
  return depth + 1;
}

std::string spelling(const Json& value) { return value.is(Json::Kind::text) ? value.text : value.dump(); }

class Substitution {
 public:
  Substitution(const Vars& vars, Allowance& allowance) : vars_(vars), allowance_(allowance) {}

  Json apply(const Json& value) {
    allowance_.spend(own_footprint(value), value.place);
    Json result{.key = value.key, .key_place = value.key_place};
    if (value.find("$match") != nullptr) {
      result.assign(apply(branch(value)));
    } else if (value.is(Json::Kind::text)) {
      result.assign(expand(value));
    } else {
      result.assign({value.kind, value.number, {}, {}, value.place});
      for (const Json& item : value.items) result.items.push_back(apply(item));
    }
    return result;
  }

 private:
  const Json& branch(const Json& match) {
    const Json subject = apply(match.at("$match"));
    const std::string name = spelling(subject);
    std::vector<std::string> names;
    const Json* otherwise = nullptr;
    for (const Json& member : match.items) {
      if (member.key == "$match") continue;
      if (member.key == name) return member;
      if (member.key == "else") otherwise = &member;
      names.push_back(member.key);
    }
    if (otherwise != nullptr) return *otherwise;
    const std::string& var = match.at("$match").text;
    throw PipelineError(subject.place, unknown(var.starts_with('$') ? var.substr(1) : "value", name, names));
  }

  Json evaluate(std::string_view expression, const Place& place) {
    expression = trimmed(expression);
    if (!is_var_name(expression))
      return {.kind = Json::Kind::number, .number = calculate(expression, vars_, place), .place = place};
    const Json& value = look_up(vars_, expression, place);
    allowance_.spend(copies_held * footprint(value), place);
    if (depth_of(value) > nesting_limit) throw PipelineError(place, "the vars expand to too deeply nested a value");
    return value;
  }

  Json expand(const Json& value) {
    std::string_view rest = value.text;
    if (rest.starts_with('$') && is_var_name(rest.substr(1, 1))) return evaluate(rest.substr(1), value.place);
    Json result{.kind = Json::Kind::text, .place = value.place};
    while (true) {
      const std::size_t dollar = std::min(rest.find('$'), rest.size());
      result.text += rest.substr(0, dollar);
      rest.remove_prefix(dollar);
      if (rest.empty()) return result;
      if (!rest.starts_with("${")) {
        result.text += '$';
        rest.remove_prefix(rest.starts_with("$$") ? 2 : 1);
        continue;
      }
      const std::size_t close = rest.find('}');
      if (close == std::string_view::npos) throw PipelineError(value.place, "\"${\" lacks its \"}\"");
      Json part = evaluate(rest.substr(2, close - 2), value.place);
      const bool leads = rest.size() == value.text.size();
      rest.remove_prefix(close + 1);
      if (leads && rest.empty()) return part;
      // "${data}/train.txt" is relative to wherever `data` was written.
      if (leads && part.is(Json::Kind::text)) result.place = part.place;
      result.text += spelling(part);
    }
  }

  const Vars& vars_;
  Allowance& allowance_;
};

}  // namespace

Json substitute(const Json& value, const Vars& vars, Allowance& allowance) {
  return Substitution(vars, allowance).apply(value);
}

const Json& look_up(const Vars& vars, std::string_view name, const Place& place) {
  if (const auto found = vars.find(name); found != vars.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& [other, value] : vars) known.push_back(other);
  throw PipelineError(place, unknown("var", std::string(name), known));
}

bool is_var_name(std::string_view name) {
  const auto allowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 && std::ranges::all_of(name, allowed);
}

}  // namespace weft::engine
