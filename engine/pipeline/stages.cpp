#include "engine/pipeline/stages.hpp"

#include <algorithm>

namespace weft::engine {
namespace {

constexpr std::int64_t most_epochs = 1'000'000'000;

std::vector<Reference> references(const Json* list) {
  std::vector<Reference> found;
  if (list == nullptr) return found;
  for (const Json* item : list->as_list()) found.push_back(reference_to(*item));
  return found;
}

std::vector<Metric> read_metrics(const Json& written, const std::string& prefix) {
  std::vector<Metric> metrics;
  if (written.is(Json::Kind::object)) {
    for (const Json& member : written.items) {
      if (!member.is(Json::Kind::null)) metrics.push_back({member.key, reference_to(member)});
    }
    return metrics;
  }
  for (const Json* port : written.as_list()) metrics.push_back({prefix + port->text, reference_to(*port)});
  return metrics;
}

void read_keep_best(const Json& written, StageSpec& stage) {
  const Json* name = &written;
  if (written.is(Json::Kind::object)) {
    written.allow_only({"min", "max"});
    if (written.items.size() != 1) throw PipelineError(written.place, R"("keep_best" takes one of "min" and "max")");
    stage.greater_is_better = written.items[0].key == "max";
    name = written.items.data();
  } else if (written.text != "loss") {
    throw PipelineError(written.place, R"("keep_best" must be "loss", {"min": METRIC} or {"max": METRIC})");
  }
  stage.keep_best = name->as_text("keep_best");
  std::vector<std::string> known{"loss"};
  for (const Metric& metric : stage.metrics) known.push_back(metric.name);
  if (std::ranges::find(known, stage.keep_best) == known.end()) {
    throw PipelineError(name->place, unknown("metric", stage.keep_best, known) + "\n  list it under \"metrics\"");
  }
}

void read_training(const Json& written, StageSpec& stage) {
  written.allow_only(
      {"train", "epochs", "on", "validate", "validate_every", "metrics", "keep_best", "patience", "freeze"});
  stage.kind = StageSpec::Kind::train;
  stage.nodes = references(written.find("train"));
  if (stage.nodes.empty()) throw PipelineError(written.at("train").place, "\"train\" must name an optimizer");
  stage.epochs = written.at("epochs").as_integer("epochs", 0, most_epochs);
  stage.freeze = references(written.find("freeze"));
  if (const Json* split = written.find("validate")) stage.validation_split = split->as_text("validate");
  if (const Json* every = written.find("validate_every"))
    stage.validate_every = every->as_integer(every->key, 1, most_epochs);
  if (const Json* metrics = written.find("metrics")) stage.metrics = read_metrics(*metrics, "");
  if (const Json* patience = written.find("patience")) {
    stage.patience = patience->as_integer("patience", 1, most_epochs);
    stage.keep_best = "loss";
  }
  if (const Json* best = written.find("keep_best")) read_keep_best(*best, stage);
}

}  // namespace

StageSpec read_stage(const Json& stage, PathLog& paths) {
  stage.expect(Json::Kind::object, "a stage");
  StageSpec spec{.place = stage.place};
  if (const Json* split = stage.find("on")) spec.split = split->as_text("on");
  if (stage.find("train") != nullptr) {
    read_training(stage, spec);
  } else if (const Json* metrics = stage.find("evaluate")) {
    stage.allow_only({"evaluate", "on"});
    spec.kind = StageSpec::Kind::evaluate;
    spec.metrics = read_metrics(*metrics, spec.split.empty() ? "" : spec.split + "/");
  } else if (const Json* writers = stage.find("run")) {
    stage.allow_only({"run", "on"});
    spec.nodes = references(writers);
  } else if (const Json* file = stage.find("load")) {
    stage.allow_only({"load", "nodes"});
    spec.kind = StageSpec::Kind::load;
    spec.file = paths.resolve(*file, "load");
    spec.nodes = references(stage.find("nodes"));
  } else {
    const std::vector<std::string> kinds{"train", "evaluate", "run", "load"};
    if (stage.items.empty() || std::ranges::count(kinds, stage.items[0].key) > 0) {
      throw PipelineError(stage.place, "a stage needs one of " + alternatives(kinds));
    }
    throw PipelineError(stage.items[0].key_place, unknown("kind of stage", stage.items[0].key, kinds));
  }
  return spec;
}

}  // namespace weft::engine
