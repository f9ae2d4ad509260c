#include "engine/runtime/bench.hpp"

namespace weft::engine {

double fastest_mean_seconds(const std::function<void()>& step, double budget) {
  using Clock = std::chrono::steady_clock;
  constexpr int least_steps = 20;
  constexpr double least_seconds = 0.02;
  const auto since = [](Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  step();
  double fastest = std::numeric_limits<double>::infinity();
  const Clock::time_point begin = Clock::now();
  do {
    const Clock::time_point start = Clock::now();
    double steps = 0;
    for (; steps == 0 || since(start) < least_seconds; steps += least_steps) {
      for (int count = 0; count < least_steps; ++count) step();
    }
    fastest = std::min(fastest, since(start) / steps);
  } while (since(begin) < budget);
  return fastest;
}

double seconds_per_step(Experiment& experiment, double budget) {
  if (experiment.stages().empty()) throw InputError(experiment.pipeline().source->name, ": no stage computes anything");
  StagePlans& plans = experiment.stages().front();
  Model& model = experiment.model();
  double seconds = 0;
  model.environment.workers.enter([&] {
    if (plans.descents.empty()) {
      Program program(std::move(plans.once), model.environment.workers);
      seconds = fastest_mean_seconds([&] { program.run(); }, budget);
      return;
    }
    Training training(model, std::move(plans), 0);
    const auto step = [&] {
      if (training.next_is_short()) ++training.state.step;
      // Schedules are made for the stage's own length.
      if (training.done()) training.state.step = 0;
      training.descend();
    };
    seconds = fastest_mean_seconds(step, budget);
  });
  return seconds;
}

}  // namespace weft::engine
