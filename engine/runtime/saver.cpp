#include "engine/runtime/saver.hpp"

#include "engine/runtime/stop_signal.hpp"
#include "engine/runtime/weights_file.hpp"

namespace weft::engine {

Saver::Saver(const Checkpointing& rules, std::filesystem::path folder, const Model& model, const Outcome& outcome,
             Clock::time_point start)
    : rules_(rules),
      folder_(std::move(folder)),
      model_(model),
      outcome_(outcome),
      start_(start),
      earlier_seconds_(outcome.seconds),
      due_(seconds() + rules.interval) {}

double Saver::seconds() const {
  return earlier_seconds_ + std::chrono::duration<double>(Clock::now() - start_).count();
}

void Saver::offer(int stage, const Training* training) {
  if (!rules_.key) return;
  const double now = seconds();
  const bool stop = stop_signal() != 0 || now >= rules_.time_limit;
  if (!stop && now < due_) return;
  if (key_.empty()) key_ = rules_.key();
  Checkpoint checkpoint{.key = key_, .stage = stage, .outcome = outcome_, .weights = store(model_.stored_tensors())};
  checkpoint.outcome.seconds = now;
  checkpoint.outcome.notices = model_.environment.notices.all();
  if (training != nullptr) {
    checkpoint.training = training->state;
    checkpoint.training_tensors = store(training->tensors());
  }
  write_checkpoint(folder_, std::move(checkpoint));
  if (stop) throw Interrupted();
  due_ = seconds() + std::max(rules_.interval, 9 * (seconds() - now));
}

}  // namespace weft::engine
