#include "engine/pipeline/pipeline.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "engine/pipeline/expand.hpp"
#include "engine/pipeline/json_text.hpp"
#include "engine/pipeline/stages.hpp"

namespace weft::engine {
namespace {
namespace fs = std::filesystem;

Json read_document(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
  Json document = parse_json(source);
  const Json* version = document.find("weft");
  if (version == nullptr) throw PipelineError(document.place, R"(a pipeline is an object that begins with "weft": 1)");
  if (!version->is(Json::Kind::number) || version->number != 1) {
    throw PipelineError(version->place, "this Weft reads pipelines of version 1, not " + version->dump());
  }
  diagnostics.attempt("", [&] {
    document.allow_only({"weft", "$schema", "description", "import", "vars", "subgraphs", "nodes", "stages"});
  });
  return document;
}

class Importer {
 public:
  Importer(PathLog& paths, Diagnostics& diagnostics) : paths_(paths), diagnostics_(diagnostics) {}

  void collect(const Json& document, int depth) {
    if (const Json* files = document.find("import")) {
      for (const Json* file : files->as_list()) import_file(*file, depth + 1);
    }
    const Json* own = document.find("subgraphs");
    if (own == nullptr) return;
    for (const Json& subgraph : own->members("subgraphs")) {
      subgraph.expect(Json::Kind::object, subgraph.key)
          .allow_only({"description", "inputs", "vars", "nodes", "outputs"});
      const auto [earlier, added] = subgraphs.emplace(subgraph.key, subgraph);
      if (added) continue;
      throw PipelineError(subgraph.key_place, fmt::format("the subgraph {} is already defined at {}",
                                                          in_quotes(subgraph.key), earlier->second.key_place.label()));
    }
  }

  Subgraphs subgraphs;

 private:
  void import_file(const Json& written, int depth) {
    if (depth > nesting_limit)
      throw PipelineError(written.place, fmt::format("imports may nest at most {} deep", nesting_limit));
    const fs::path file = paths_.resolve(written, "import");
    const auto source = at_place(written.place, [&] { return read_source(file); });
    if (seen_.insert(fs::canonical(file)).second) collect(read_document(source, diagnostics_), depth);
  }

  PathLog& paths_;
  Diagnostics& diagnostics_;
  std::set<fs::path> seen_;
};

/// Doubles each '$', so that expansion gives the text back as it was.
Json escaped(Json value) {
  boost::replace_all(value.text, "$", "$$");
  for (Json& item : value.items) item = escaped(std::move(item));
  return value;
}

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  std::ranges::transform(object.items, std::back_inserter(keys), &Json::key);
  return keys;
}

/// Each branch of a $match gets the parameter, since any may be chosen.
void set_parameter(Json& object, std::string_view path, const Json& value) {
  if (object.find("$match") != nullptr) {
    for (Json& branch : object.items) {
      if (branch.is(Json::Kind::object) && branch.key != "$match") set_parameter(branch, path, value);
    }
    return;
  }
  if (object.is(Json::Kind::null)) object.kind = Json::Kind::object;
  if (!object.is(Json::Kind::object)) throw PipelineError(value.place, in_quotes(object.key) + " has no parameters");
  const std::size_t dot = path.find('.');
  Json& member = object.member(path.substr(0, dot));
  member.key_place = value.place;
  if (dot == std::string_view::npos) return member.assign(value);
  set_parameter(member, path.substr(dot + 1), value);
}

void apply(const Override& change, Json& document) {
  const std::size_t dot = change.name.find('.');
  const bool is_var = dot == std::string::npos;
  const std::string head = change.name.substr(0, dot);
  Json& group = document.member(is_var ? "vars" : "nodes");
  const std::vector<std::string> known = keys_of(group);
  if (std::ranges::count(known, head) == 0)
    throw PipelineError(change.value.place, unknown(is_var ? "var" : "node", head, known));
  if (is_var) return group.member(head).assign(escaped(change.value));
  set_parameter(group.member(head), std::string_view(change.name).substr(dot + 1), escaped(change.value));
}

void make_paths_absolute(Json& value, const PathLog& paths) {
  if (value.is(Json::Kind::text) && paths.places.contains(value.place) && !value.text.starts_with('/')) {
    const fs::path folder = fs::weakly_canonical(fs::current_path() / value.place.source->folder);
    value.text = (fs::path(boost::replace_all_copy(folder.string(), "$", "$$")) / value.text).string();
  }
  for (Json& item : value.items) make_paths_absolute(item, paths);
}

}  // namespace

Override parse_override(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0)
    throw InputError("--set takes NAME=VALUE, not ", in_quotes(assignment));
  const std::string name = assignment.substr(0, equals);
  return {name, parse_argument("--set " + name, assignment.substr(equals + 1))};
}

Pipeline read_pipeline(const std::shared_ptr<const Source>& source, const std::vector<Override>& overrides,
                       const Registry& registry, Diagnostics& diagnostics) try {
  Json document = read_document(source, diagnostics);
  for (const Override& change : overrides) diagnostics.attempt("", [&] { apply(change, document); });
  PathLog paths;
  Importer importer(paths, diagnostics);
  importer.collect(document, 0);
  Allowance allowance;
  allowance.add_written(document);
  for (const auto& [name, subgraph] : importer.subgraphs) allowance.add_written(subgraph);

  Pipeline pipeline{.source = source, .vars = evaluate_vars(document.find("vars"), {}, allowance)};
  if (const Json* description = document.find("description"))
    pipeline.description = description->as_text("description");
  const Vars vars = by_name(pipeline.vars);
  expand_nodes(document.at("nodes"), vars, {registry, importer.subgraphs, paths, diagnostics, allowance}, pipeline);
  for (const Json& written : document.at("stages").expect(Json::Kind::list, "stages").items) {
    diagnostics.attempt("", [&] {
      const Json stages = substitute(written, vars, allowance);
      for (const Json* stage : stages.as_list()) pipeline.stages.push_back(read_stage(*stage, paths));
    });
  }
  make_paths_absolute(document, paths);
  pipeline.json = document.dump(2) + "\n";
  return pipeline;
} catch (const TooLarge& error) {
  // A fault in each of many copies uses up the allowance too.
  diagnostics.throw_if_any();
  throw PipelineError({error.diagnostic});
}

}  // namespace weft::engine
