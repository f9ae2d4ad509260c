#include "engine/runtime/experiment.hpp"

#include <weft/support/disk_full.hpp>
#include <weft/support/file.hpp>

#include "engine/picture/diagram.hpp"
#include "engine/runtime/weights_file.hpp"
#include "engine/runtime/writers.hpp"

namespace weft::engine {
namespace {

double bytes_held(const Value& value) {
  double bytes = 0;
  for (const weft_value& tensor : value.tensors()) bytes += static_cast<double>(bytes_of(tensor));
  return bytes;
}

}  // namespace

Experiment::Experiment(const Setup& setup, const Registry& registry, Workers& workers) : workers_(workers) {
  workers.enter([&] { check(setup, registry); });
}

void Experiment::check(const Setup& setup, const Registry& registry) {
  Diagnostics diagnostics;
  if (!diagnostics.attempt("",
                           [&] { pipeline_ = read_pipeline(setup.source, setup.overrides, registry, diagnostics); })) {
    diagnostics.throw_if_any();
  }
  model_ = std::make_unique<Model>(pipeline_, registry, workers_, setup.seed, diagnostics);
  model_->environment.trace = setup.trace;
  for (const Stage& stage : model_->graph.stages) {
    if (setup.for_bench && (!stages_.empty() || stage.kind == Stage::Kind::load)) continue;
    stages_.push_back(plan_stage(*model_, stage, diagnostics, setup.for_bench));
  }
  diagnostics.throw_if_any();
  // Only now do all weights exist.
  for (const StagePlans& plans : stages_) {
    const Stage& stage = *plans.stage;
    if (stage.kind != Stage::Kind::load) continue;
    at_place(stage.place,
             [&] { require_fit(plans.stored, model_->stored_tensors(stage.nodes), stage.file.string(), stage.nodes); });
  }
  if (setup.weights.empty()) return;
  const Safetensors stored = read_weights(setup.weights);
  require_fit(stored, model_->stored_tensors(), setup.weights.string());
  load(stored, model_->stored_tensors());
}

double Experiment::peak_bytes() const {
  double held = 0;
  for (const auto& outputs : model_->constants) {
    for (std::size_t port = 0; outputs && port < outputs->size(); ++port) held += bytes_held((*outputs)[port]);
  }
  double weights = 0;
  for (const auto& [node, owned] : model_->weights) weights += bytes_held(owned.weights) + bytes_held(owned.state);
  double largest = 0;
  for (const StagePlans& plans : stages_) {
    double working = plans.descents.empty() ? 0 : weights * (plans.stage->keep_best.empty() ? 1 : 2);
    for (const Plan* plan : plans.all()) working += working_bytes(*plan, workers_.count());
    for (const Descent& descent : plans.descents) held += bytes_held(descent.optimizer->state());
    largest = std::max(largest, working);
  }
  return held + weights + largest;
}

void Experiment::resume(Checkpoint checkpoint) {
  if (checkpoint.key.empty()) return;
  // Another build's nodes may have other tensors.
  require_fit(checkpoint.weights, model_->stored_tensors(), checkpoint_file);
  resumed_ = std::move(checkpoint);
  load(std::exchange(resumed_.weights, {}), model_->stored_tensors());
  for (const Notice& notice : resumed_.outcome.notices) model_->environment.notices.add(notice);
}

void Experiment::train(int number, Observer& observer, Saver& saver, Outcome& outcome) {
  Training training(*model_, std::move(stages_[number]), number);
  if (number == resumed_.stage && resumed_.training.step > 0) {
    require_fit(resumed_.training_tensors, training.tensors(), checkpoint_file);
    training.state = resumed_.training;
    load(std::exchange(resumed_.training_tensors, {}), training.tensors());
  }
  try {
    while (!training.done()) {
      training.step();
      observer.after_step(training);
      saver.offer(number, &training);
    }
    training.finish();
  } catch (...) {
    outcome.histories.push_back(std::move(training.state.history));
    throw;
  }
  outcome.histories.push_back(std::move(training.state.history));
  if (training.state.best_epoch == 0) return;
  model_->environment.notices.add({false, "",
                                   text("stage ", number + 1, " kept the weights of epoch ", training.state.best_epoch,
                                        " of ", training.state.step / training.steps_per_epoch())});
}

void Experiment::run_stage(int number, const std::filesystem::path& folder, Observer& observer, Saver& saver,
                           Outcome& outcome) {
  StagePlans& plans = stages_[number];
  const Stage& stage = *plans.stage;
  if (stage.kind == Stage::Kind::train) return train(number, observer, saver, outcome);
  if (stage.kind == Stage::Kind::load) return load(plans.stored, model_->stored_tensors(stage.nodes));
  Program program(std::move(plans.once), workers_);
  program.run();
  for (std::size_t index = 0; index < stage.metrics.size(); ++index) {
    set_metric(*model_, outcome, stage.metrics[index].name, scalar_of(program.output(index)));
  }
  run_writers(*model_, program, folder, outcome);
}

Outcome Experiment::run(const std::filesystem::path& folder, Observer& observer, const Checkpointing& checkpointing) {
  Outcome outcome = std::move(resumed_.outcome);
  outcome.pipeline = std::filesystem::path(pipeline_.source->name).filename();
  outcome.description = pipeline_.description;
  outcome.seed = model_->environment.seed;
  outcome.threads = workers_.count();
  outcome.weight_count = model_->weight_count();
  outcome.pipeline_json = pipeline_.json;
  outcome.pipeline_svg = svg_of(diagram_of(model_->graph));
  Saver saver(checkpointing, folder, *model_, outcome, start_);
  for (const Json& var : pipeline_.vars) outcome.vars.emplace_back(var.key, var.dump());
  try {
    workers_.enter([&] {
      for (int number = resumed_.stage; number < std::ssize(stages_); ++number) {
        // The checkpoint that a run goes on from may be from the middle of its first stage.
        if (number > resumed_.stage) saver.offer(number);
        run_stage(number, folder, observer, saver, outcome);
        observer.after_stage();
      }
    });
  } catch (const Interrupted&) {
    outcome.status = "interrupted";
  } catch (const DiskFull&) {
    throw;
  } catch (const std::exception& error) {
    outcome.status = "failed";
    outcome.error = error.what();
  }
  write_file(folder / "weights.safetensors", serialise_safetensors(store(model_->stored_tensors())));
  outcome.notices = model_->environment.notices.all();
  outcome.seconds = saver.seconds();
  return outcome;
}

}  // namespace weft::engine
