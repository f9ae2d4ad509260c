#include "engine/runtime/stage_plans.hpp"

#include "engine/runtime/weights_file.hpp"

namespace weft::engine {
namespace {

void require_scalar_metrics(const Stage& stage, const Plan& plan) {
  Diagnostics faults;
  for (std::size_t index = 0; index < stage.metrics.size(); ++index) {
    const weft_value value = plan.inference.value(stage.metric_ports[index]).view();
    if (value.type != WEFT_RECORD && Shape(value).size() == 1) continue;
    faults.add(stage.metrics[index].port.place, "", "a metric must be one number, but this is " + summary_of(value));
  }
  faults.throw_if_any();
}

Descent plan_descent(Model& model, const Stage& stage, const Node& optimizer, bool with_metrics) {
  const Port loss = optimizer.sources.at(0);
  Request request{.outputs = {loss}, .objectives = {{loss}}, .training = true, .split = stage.split};
  if (with_metrics) request.outputs.insert(request.outputs.end(), stage.metric_ports.begin(), stage.metric_ports.end());
  request.trains = [&stage, &optimizer](const Node& node) {
    const auto within = [&](const std::vector<Reference>& groups) {
      return belongs_to(node.name, groups) || belongs_to(node.owner.node, groups);
    };
    return !within(stage.freeze) && (optimizer.trains.empty() || within(optimizer.trains));
  };
  Descent descent{compile(model, request)};
  if (with_metrics) require_scalar_metrics(stage, *descent.full);
  if (const Inference& found = descent.full->inference; found.samples > 0 && found.samples % found.batch != 0) {
    request.batch = found.samples % found.batch;
    descent.rest = compile(model, request);
  }
  descent.optimizer = std::make_unique<Optimizer>(optimizer, *descent.full, model.environment);
  return descent;
}

void require_batches(const Stage& stage, const std::string& split, const Plan& plan) {
  if (split.empty() || plan.inference.samples > 0) return;
  throw PipelineError(stage.place,
                      "the stage names the split \"" + split + "\", but nothing that it computes depends on batches");
}

void plan_training(Model& model, const Stage& stage, StagePlans& plans) {
  Request validation{.split = stage.validation_split};
  for (const int actor : stage.actors) {
    const Node& optimizer = model.graph.nodes[actor];
    if (optimizer.type == nullptr) throw PipelineError(std::vector<Diagnostic>());
    const Inference& own =
        plans.descents.emplace_back(plan_descent(model, stage, optimizer, plans.descents.empty())).full->inference;
    const Inference& first = plans.descents[0].full->inference;
    if (own.samples != first.samples || own.batch != first.batch) {
      throw PipelineError(stage.place, "the optimizers of one stage must work on the same batches");
    }
    validation.outputs.push_back(optimizer.sources[0]);
  }
  require_batches(stage, stage.split, *plans.descents[0].full);
  if (stage.validation_split.empty()) return;
  validation.outputs.insert(validation.outputs.end(), stage.metric_ports.begin(), stage.metric_ports.end());
  plans.once = compile(model, validation);
  require_batches(stage, stage.validation_split, *plans.once);
}

void plan_writers(Model& model, const Stage& stage, StagePlans& plans, bool recompute) {
  plans.once = compile(model, {.writers = stage.actors, .split = stage.split, .recompute = recompute});
  // What the writers will evaluate is checked now, and its weights come to exist.
  Request functions{.split = stage.split};
  for (const int writer : stage.actors) {
    for (const Function& function : model.graph.nodes[writer].functions) {
      functions.outputs.insert(functions.outputs.end(), function.to.begin(), function.to.end());
    }
  }
  if (!functions.outputs.empty()) infer(model, functions, plans.once->clock);
}

}  // namespace

std::vector<const Plan*> StagePlans::all() const {
  std::vector<const Plan*> plans;
  for (const Descent& descent : descents) plans.insert(plans.end(), {descent.full.get(), descent.rest.get()});
  plans.push_back(once.get());
  std::erase(plans, nullptr);
  return plans;
}

StagePlans plan_stage(Model& model, const Stage& stage, Diagnostics& diagnostics, bool recompute) {
  StagePlans plans{&stage};
  diagnostics.attempt("", [&] {
    switch (stage.kind) {
      case Stage::Kind::train:
        return plan_training(model, stage, plans);
      case Stage::Kind::evaluate:
        plans.once = compile(model, {.outputs = stage.metric_ports, .split = stage.split, .recompute = recompute});
        return require_scalar_metrics(stage, *plans.once);
      case Stage::Kind::run:
        return plan_writers(model, stage, plans, recompute);
      case Stage::Kind::load:
        plans.stored = at_place(stage.place, [&] { return read_weights(stage.file); });
    }
  });
  return plans;
}

}  // namespace weft::engine
