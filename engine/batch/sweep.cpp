#include "engine/batch/sweep.hpp"

#include <weft/support/strings.hpp>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/batch/axes.hpp"

namespace weft::batch {
namespace {
using engine::Json;
using engine::Override;
using engine::PipelineError;

Json read_document(const std::shared_ptr<const engine::Source>& source) {
  Json document = engine::parse_json(source);
  const Json* version = document.find("weft");
  if (version == nullptr) throw PipelineError(document.place, R"(a sweep is an object that begins with "weft": 1)");
  if (!version->is(Json::Kind::number) || version->number != 1) {
    throw PipelineError(version->place, "this Weft reads sweeps of version 1, not " + version->dump());
  }
  if (const Json* nodes = document.find("nodes")) {
    throw PipelineError(nodes->key_place, R"(this is a pipeline; a sweep names one, as in {"weft": 1, "pipeline": )"
                                          R"("fit.json", "grid": {"layers": [2, 4]}, "seeds": 5})");
  }
  document.allow_only({"weft", "description", "pipeline", "set", "grid", "cases", "files", "random", "seeds",
                       "time_limit", "minimize", "maximize"});
  return document;
}

class AxisReader {
 public:
  explicit AxisReader(const Amendments& amendments) : amendments_(amendments) {}

  std::vector<Axis> read(const Json& document) && {
    if (const Json* pipelines = document.find("pipeline")) {
      if (pipelines->is(Json::Kind::list)) vary(*pipelines, "pipeline");
      axes_.push_back(grid_axis("pipeline", *pipelines));
    }
    if (const Json* values = document.find("set")) axes_.push_back(fixed_axis(case_of(*values, "set")));
    for (const Json& patterns : members(document, "files")) {
      if (vary(patterns, "files")) axes_.push_back(files_axis(patterns.key, patterns));
    }
    if (const Json* cases = document.find("cases")) {
      axes_.push_back(cases_axis(*cases));
      for (const Json& one : cases->items) {
        for (const Json& value : one.items) vary(value, "cases");
      }
    }
    for (const Json& values : members(document, "grid")) {
      if (vary(values, "grid")) axes_.push_back(grid_axis(values.key, values));
    }
    if (const Json* search = document.find("random")) {
      axes_.push_back(random_axis(*search));
      for (const Json& range : search->at("vars").items) vary(range, "random");
    }
    for (const Override& one : amendments_.file_patterns) axes_.push_back(files_axis(one.name, one.value));
    axes_.push_back(fixed_axis(amendments_.values));
    return std::move(axes_);
  }

 private:
  static const std::vector<Json>& members(const Json& document, std::string_view name) {
    static const std::vector<Json> none;
    const Json* object = document.find(name);
    return object != nullptr ? object->members(name) : none;
  }

  /// Notes that `section` varies the member's name; false if the command line has taken that over.
  bool vary(const Json& member, const std::string& section) {
    const std::string& first = sections_.emplace(member.key, section).first->second;
    if (first != section) {
      throw PipelineError(member.key_place, text(in_quotes(member.key), " is varied by \"", first, "\" already"));
    }
    return std::ranges::count(amendments_.values, member.key, &Override::name) == 0 &&
           std::ranges::count(amendments_.file_patterns, member.key, &Override::name) == 0;
  }

  const Amendments& amendments_;
  std::vector<Axis> axes_;
  std::map<std::string, std::string> sections_;
};

std::vector<std::uint64_t> read_seeds(const Json& written) {
  std::vector<std::uint64_t> seeds;
  if (!written.is(Json::Kind::list)) {
    seeds.resize(written.as_integer("seeds", 1, run_limit));
    std::iota(seeds.begin(), seeds.end(), 0);
  }
  std::set<std::uint64_t> seen;
  for (const Json& seed : written.items) {
    seeds.push_back(seed.as_integer("seeds", 0, std::int64_t{1} << 53));
    if (!seen.insert(seeds.back()).second) throw PipelineError(seed.place, "this seed is listed twice");
  }
  if (seeds.empty()) throw PipelineError(written.place, R"("seeds" is a count, or a list of at least one seed)");
  return seeds;
}

Goal read_goal(const Json& document) {
  const Json* least = document.find("minimize");
  const Json* most = document.find("maximize");
  if (least != nullptr && most != nullptr) {
    throw PipelineError(most->key_place, R"(a sweep ranks its cases by "minimize" or by "maximize", not both)");
  }
  if (most != nullptr) return {most->as_text("maximize"), true};
  return {least != nullptr ? least->as_text("minimize") : ""};
}

void require_within_limit(const Sweep& sweep, const engine::Place& place) {
  auto runs = static_cast<double>(sweep.seeds.size());
  for (const Axis& axis : sweep.axes) runs *= static_cast<double>(axis.size);
  if (runs <= run_limit) return;
  throw PipelineError(place, text("this sweep has ", rounded_number(runs), " runs, and the limit is ", run_limit));
}

}  // namespace

std::size_t Sweep::case_count() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.size;
  return count;
}

Case Sweep::at(std::size_t index) const {
  Case values;
  std::size_t stride = case_count();
  for (const Axis& axis : axes) {
    stride /= axis.size;
    for (Override& value : axis.level(index / stride % axis.size)) {
      const auto earlier = std::ranges::find(values, value.name, &Override::name);
      (earlier != values.end() ? *earlier : values.emplace_back()) = std::move(value);
    }
  }
  return values;
}

Sweep parse_sweep(const std::shared_ptr<const engine::Source>& source, const Amendments& amendments) {
  constexpr std::size_t most_axes = 1000;
  const Json document = read_document(source);
  Sweep sweep{.name = std::filesystem::path(source->name).filename(),
              .axes = AxisReader(amendments).read(document),
              .goal = read_goal(document)};
  if (sweep.axes.size() > most_axes)
    throw PipelineError(document.place, text("a sweep varies at most ", most_axes, " vars"));
  if (const Json* description = document.find("description")) sweep.description = description->as_text("description");
  if (const Json* seeds = document.find("seeds")) sweep.seeds = read_seeds(*seeds);
  if (const Json* limit = document.find("time_limit")) {
    sweep.time_limit = limit->expect(Json::Kind::number, "time_limit").number;
    if (sweep.time_limit <= 0) throw PipelineError(limit->place, R"("time_limit" is a number of seconds above 0)");
  }
  require_within_limit(sweep, document.place);
  if (document.find("pipeline") == nullptr) {
    // Then each case must name its own.
    for (const Json& one : (document.find("cases") != nullptr ? document.at("cases") : document.at("pipeline")).items) {
      one.at("pipeline");
    }
  }
  return sweep;
}

}  // namespace weft::batch
