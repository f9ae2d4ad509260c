#include "engine/runtime/training.hpp"

#include <cmath>

namespace weft::engine {
namespace {

/// Past this many rows, the history keeps every second one.
constexpr std::size_t most_history_rows = 10'000;

void thin(History& history) {
  const std::size_t width = history.columns.size();
  history.stride *= 2;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < history.epochs.size(); ++row) {
    if (history.epochs[row] % history.stride != 0 && row > 0) continue;
    history.epochs[kept] = history.epochs[row];
    std::memmove(&history.values[kept++ * width], &history.values[row * width], width * sizeof(double));
  }
  history.epochs.resize(kept);
  history.values.resize(kept * width);
}

bool is_finite(const NamedTensor& named) {
  const auto* first = static_cast<const float*>(named.tensor.data);
  return named.tensor.type != WEFT_F32 ||
         std::all_of(first, first + Shape(named.tensor).size(), [](float one) { return std::isfinite(one); });
}

void set_time(weft_clock& clock, const weft_clock& now) {
  const char* split = clock.split;
  clock = now;
  clock.split = split;
}

}  // namespace

Training::Training(Model& model, StagePlans plans, int number)
    : stage_(*plans.stage), last_good_(model.stored_tensors()) {
  if (const Inference& found = plans.descents[0].full->inference; found.samples > 0) {
    samples_ = found.samples;
    batch_ = found.batch;
  }
  steps_per_epoch_ = (samples_ + batch_ - 1) / batch_;
  has_rest_ = samples_ % batch_ != 0;
  clock_ = {sizeof(weft_clock), 1, stage_.split.c_str(), number, 0, steps(), 0, stage_.epochs, 0};
  const auto program = [&](std::unique_ptr<Plan> plan) {
    return plan ? std::make_unique<Program>(std::move(plan), model.environment.workers) : nullptr;
  };
  std::vector<std::string>& columns = state.history.columns;
  for (Descent& descent : plans.descents) {
    columns.push_back(learners_.empty() ? "loss" : descent.optimizer->node().name + " loss");
    learners_.push_back(
        {program(std::move(descent.full)), program(std::move(descent.rest)), std::move(descent.optimizer)});
  }
  for (const Metric& metric : stage_.metrics) columns.push_back(metric.name);
  state.sums.resize(columns.size());
  validation_ = program(std::move(plans.once));
  for (std::size_t index = 0; validation_ && index < state.sums.size(); ++index) {
    columns.push_back(stage_.validation_split + "/" + columns[index]);
  }
  row_.resize(columns.size());
  state.history.stage = number + 1;
  state.history.epochs.reserve(std::min<std::size_t>(stage_.epochs, most_history_rows + 1));
  state.history.values.reserve(state.history.epochs.capacity() * columns.size());
  if (!stage_.keep_best.empty()) best_.emplace(model.stored_tensors());
}

void Training::descend() {
  const bool is_short = next_is_short();
  clock_.step = state.step;
  clock_.epoch = state.step / steps_per_epoch_;
  clock_.position = state.step % steps_per_epoch_ * batch_;
  const auto samples = static_cast<double>(std::min(batch_, samples_ - clock_.position));
  for (std::size_t index = 0; index < learners_.size(); ++index) {
    Learner& learner = learners_[index];
    Program& program = is_short ? *learner.rest : *learner.full;
    set_time(program.clock(), clock_);
    program.run();
    const double loss = scalar_of(program.output(0));
    if (!std::isfinite(loss))
      diverge(learner.optimizer->node(), std::isnan(loss) ? "the loss became NaN" : "the loss became infinite");
    state.sums[index] += samples * loss;
    if (index == 0) {
      loss_ = loss;
      last_good_.save();
      for (std::size_t metric = 0; metric < stage_.metrics.size(); ++metric) {
        state.sums[learners_.size() + metric] += samples * scalar_of(program.output(1 + metric));
      }
    }
    learner.optimizer->update(program.weight_gradients(), static_cast<float>(loss), clock_);
  }
  ++state.step;
}

void Training::step() {
  descend();
  if (state.step % steps_per_epoch_ == 0) end_epoch();
}

void Training::end_epoch() {
  const std::int64_t epoch = clock_.epoch + 1;
  std::ranges::fill(row_, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t column = 0; column < state.sums.size(); ++column) {
    row_[column] = std::exchange(state.sums[column], 0) / static_cast<double>(samples_);
  }
  const std::size_t judged = validation_ ? state.sums.size() : 0;
  if (!validation_ || epoch % stage_.validate_every == 0 || epoch == stage_.epochs) {
    if (validation_) validate(judged);
    for (std::size_t index = 0; index < learners_.size(); ++index) {
      learners_[index].optimizer->end_epoch(static_cast<float>(row_[judged + index]), clock_);
    }
    if (best_) track_best(epoch, judged);
  }
  record(epoch);
}

void Training::validate(std::size_t first_column) {
  validation_->run();
  for (std::size_t index = 0; index < state.sums.size(); ++index)
    row_[first_column + index] = scalar_of(validation_->output(index));
  if (std::isnan(row_[first_column])) diverge(learners_[0].optimizer->node(), "the validation loss became NaN");
}

void Training::track_best(std::int64_t epoch, std::size_t first_column) {
  const std::size_t column = std::ranges::find(state.history.columns, stage_.keep_best) - state.history.columns.begin();
  const double value = (stage_.greater_is_better ? -1 : 1) * row_[first_column + column];
  if (!std::isnan(value) && (state.best_epoch == 0 || value < state.best)) {
    state.best = value;
    state.best_epoch = epoch;
    // An epoch of one step measured the weights as they were before its update.
    !validation_&& steps_per_epoch_ == 1 ? best_->assign(last_good_) : best_->save();
  }
  state.stopped_early = stage_.patience > 0 && epoch - state.best_epoch >= stage_.patience;
}

void Training::record(std::int64_t epoch) {
  History& history = state.history;
  if (epoch % history.stride != 0 && !done()) return;
  history.epochs.push_back(epoch);
  history.values.insert(history.values.end(), row_.begin(), row_.end());
  if (history.epochs.size() > most_history_rows && !done()) thin(history);
}

void Training::finish() {
  if (best_ && state.best_epoch > 0) best_->restore();
  if (!std::ranges::all_of(last_good_.live(), is_finite))
    diverge(learners_[0].optimizer->node(), "a weight became NaN or infinite");
}

void Training::diverge(const Node& optimizer, const std::string& what) {
  last_good_.restore();
  const std::string advice = state.step == 0 ? "before any update; check the inputs"
                                             : "the last good weights are kept; try a lower rate or clipping";
  throw RunError(Diagnostic{optimizer.place, optimizer.name,
                            text(what, " at step ", clock_.step + 1, " (epoch ", clock_.epoch + 1, "): ", advice)}
                     .render());
}

std::vector<NamedTensor> Training::tensors() const {
  std::vector<NamedTensor> all{{"last good", last_good_.bytes()}};
  if (best_) all.push_back({"best", best_->bytes()});
  for (const Learner& learner : learners_) {
    for (const weft_value& tensor : learner.optimizer->state().tensors())
      all.push_back({learner.optimizer->node().name + "." + tensor.name, tensor});
  }
  return all;
}

}  // namespace weft::engine
