#include "engine/batch/axes.hpp"

#include <fmt/format.h>
#include <glob.h>
#include <weft/random.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <set>
#include <span>

namespace weft::batch {
namespace {
namespace fs = std::filesystem;
using engine::Json;
using engine::PipelineError;

const std::vector<Json>& some_items(const Json& list, const std::string& what) {
  if (list.expect(Json::Kind::list, what).items.empty()) {
    throw PipelineError(list.place, in_quotes(what) + " is an empty list, which would leave nothing to run");
  }
  return list.items;
}

/// The matches, written as the pattern is: relative to the folder of the file that it stands in.
std::vector<std::string> matches_of(const Json& pattern) {
  const std::string folder = pattern.text.starts_with('/') ? "" : (pattern.place.source->folder / "").string();
  std::string escaped;
  for (const char letter : folder)
    escaped.append(std::string_view("*?[]{}\\").find(letter) != folder.npos, '\\') += letter;
  glob_t found{};
  ::glob((escaped + pattern.text).c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &found);
  std::vector<std::string> matches;
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
    const fs::path match = path + folder.size();
    // A bare word could be taken for a built-in source, such as the outline "square".
    matches.push_back(match.has_parent_path() || match.has_extension() ? match : "." / match);
  }
  globfree(&found);
  if (matches.empty()) throw PipelineError(pattern.place, "no file matches " + folder + pattern.text);
  return matches;
}

using Draw = std::function<Json(Random)>;

Draw distribution_of(const Json& range) {
  if (range.is(Json::Kind::list)) {
    return
        [choices = some_items(range, range.key)](Random random) { return choices[random.below(std::ssize(choices))]; };
  }
  range.allow_only({"uniform", "log", "integers"});
  if (range.items.size() != 1) {
    throw PipelineError(range.place,
                        R"(a range is a list of choices, or one of "uniform", "log" and "integers", as in )"
                        R"({"log": [0.001, 0.1]})");
  }
  const Json& ends = range.items[0];
  if (ends.expect(Json::Kind::list, ends.key).items.size() != 2) {
    throw PipelineError(ends.place, in_quotes(ends.key) + " takes two numbers: [least, most]");
  }
  const auto end = [&](const Json& value) {
    constexpr std::int64_t largest = std::int64_t{1} << 52;
    return ends.key == "integers" ? static_cast<double>(value.as_integer(ends.key, -largest, largest))
                                  : value.expect(Json::Kind::number, ends.key).number;
  };
  const double low = end(ends.items[0]), high = end(ends.items[1]);
  if (low > high) throw PipelineError(ends.place, "the lesser end comes first");
  if (ends.key == "log" && low <= 0) throw PipelineError(ends.place, "a logarithmic range must lie above 0");
  return [kind = ends.key, place = ends.place, low, high](Random random) {
    if (kind == "integers")
      return Json{Json::Kind::number, low + std::floor(random.uniform() * (high - low + 1)), {}, {}, place};
    const double share = random.uniform();
    const double value =
        kind == "log" ? std::exp(std::lerp(std::log(low), std::log(high), share)) : std::lerp(low, high, share);
    // Six digits can be typed again, and are the same with any C library's exp.
    return Json{Json::Kind::number, std::clamp(*parse_number(fmt::format("{:.6g}", value)), low, high), {}, {}, place};
  };
}

}  // namespace

Axis fixed_axis(Case values) {
  return {1, [values = std::move(values)](std::size_t) { return values; }};
}

Case case_of(const Json& object, std::string_view what) {
  Case values;
  for (const Json& member : object.members(what)) values.push_back({member.key, member});
  return values;
}

Axis grid_axis(const std::string& name, const Json& values) {
  if (!values.is(Json::Kind::list)) return fixed_axis({{name, values}});
  return {some_items(values, name).size(),
          [name, levels = values.items](std::size_t level) { return Case{{name, levels[level]}}; }};
}

Axis cases_axis(const Json& cases) {
  std::vector<Case> levels;
  for (const Json& one : some_items(cases, "cases")) levels.push_back(case_of(one, "each case"));
  const std::size_t size = levels.size();
  return {size, [levels = std::move(levels)](std::size_t level) { return levels[level]; }};
}

Axis files_axis(const std::string& name, const Json& patterns) {
  std::set<std::string> distinct;
  for (const Json* pattern : patterns.as_list()) {
    for (std::string& match : matches_of(pattern->expect(Json::Kind::text, name))) distinct.insert(std::move(match));
  }
  if (distinct.empty())
    throw PipelineError(patterns.place, in_quotes(name) + R"( needs a pattern, such as "data/*.csv")");
  return {distinct.size(),
          [name, place = patterns.place, files = std::vector(distinct.begin(), distinct.end())](std::size_t level) {
            return Case{{name, {.kind = Json::Kind::text, .text = files[level], .place = place}}};
          }};
}

Axis random_axis(const Json& search) {
  search.expect(Json::Kind::object, "random").allow_only({"count", "seed", "vars"});
  const Json* seed = search.find("seed");
  const Random root(seed != nullptr ? seed->as_integer("seed", 0, std::int64_t{1} << 53) : 0);
  std::vector<std::pair<std::string, Draw>> draws;
  for (const Json& range : search.at("vars").members("vars")) draws.emplace_back(range.key, distribution_of(range));
  return {static_cast<std::size_t>(search.at("count").as_integer("count", 1, run_limit)), [=](std::size_t level) {
            Case values;
            for (const auto& [name, draw] : draws) {
              Random random = root.stream(level);
              for (const unsigned char letter : name) random = random.stream(letter);
              values.push_back({name, draw(random)});
            }
            return values;
          }};
}

}  // namespace weft::batch
