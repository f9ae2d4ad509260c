#include "schedule.hpp"

namespace optimizer {
namespace {

/// The plateau rule's memory. All zeros is its start.
enum Slot { rate_lost, best_loss, has_best, bad_epochs, cooling_epochs, slot_count };

}  // namespace

void Schedule::declare(weft::Declaration& node, double default_rate) {
  node.optimizer();
  node.input("loss", weft::f32, weft::scalar);
  node.number("rate", "The learning rate.").by_default(default_rate).at_least(0);
  node.number("clip_norm", "Scales the gradients down so that their joint 2-norm is at most this.")
      .optional()
      .at_least(0);
  node.choice("schedule.kind", {"constant", "plateau", "cosine", "step"},
              "How the rate falls: when the loss stalls, smoothly over the stage's steps, or every few epochs.")
      .by_default("constant");
  node.number("schedule.factor", "Plateau and step: what each fall multiplies the rate by.")
      .by_default(0.1)
      .range(0, 1);
  node.integer("schedule.patience", "Plateau: epochs without a gain that are borne.").by_default(10).at_least(0);
  node.number("schedule.threshold", "Plateau: the least relative gain that counts.").by_default(1e-4).range(0, 1);
  node.integer("schedule.cooldown", "Plateau: epochs after a fall in which none is counted as bad.")
      .by_default(0)
      .at_least(0);
  node.number("schedule.min_rate", "The rate never falls below this.").by_default(0).at_least(0);
  node.integer("schedule.every", "Step: epochs between falls.").by_default(1).at_least(1);
  node.integer("schedule.warmup", "Steps over which the rate first rises from 0.").by_default(0).at_least(0);
}

Schedule::Schedule(const weft::Parameters& parameters)
    : kind_(parameters.choice<Kind>("schedule.kind")),
      rate_(parameters.number("rate")),
      factor_(parameters.number("schedule.factor")),
      threshold_(parameters.number("schedule.threshold")),
      min_rate_(std::min(rate_, parameters.number("schedule.min_rate"))),
      clip_norm_(parameters.has("clip_norm") ? parameters.number("clip_norm") : -1),
      patience_(parameters.integer("schedule.patience")),
      cooldown_(parameters.integer("schedule.cooldown")),
      every_(parameters.integer("schedule.every")),
      warmup_(parameters.integer("schedule.warmup")) {}

void Schedule::shapes(weft::Shapes& shapes) { shapes.state("schedule", {slot_count}, {}, weft::f64); }

double Schedule::rate(const weft::Call& call) const {
  const weft_clock& clock = call.clock();
  double rate = rate_ - call.get<weft::State>(0).data<double>()[rate_lost];
  if (kind_ == Kind::cosine) {
    const double progress =
        static_cast<double>(clock.step) / static_cast<double>(std::max<std::int64_t>(clock.steps, 1));
    rate = min_rate_ + (rate_ - min_rate_) * (1 + std::cos(std::numbers::pi * progress)) / 2;
  } else if (kind_ == Kind::step) {
    const std::int64_t falls = clock.epoch / every_;
    rate = std::max(min_rate_, rate_ * std::pow(factor_, static_cast<double>(falls)));
  }
  return clock.step < warmup_ ? rate * static_cast<double>(clock.step + 1) / static_cast<double>(warmup_) : rate;
}

float Schedule::clip_factor(const weft::Call& call) const {
  if (clip_norm_ < 0) return 1;
  double squares = 0;
  for (weft::Index index = 0; index < call.weight_count(); ++index) {
    squares += call.get<weft::WeightGrad>(index).array().cast<double>().square().sum();
  }
  return static_cast<float>(std::min(1.0, clip_norm_ / (std::sqrt(squares) + 1e-6)));
}

void Schedule::end_epoch(const weft::Call& call) const {
  if (kind_ != Kind::plateau) return;
  double* memory = call.get<weft::State>(0).data<double>();
  const double loss = call.get<weft::In>(0).scalar();
  if (memory[has_best] == 0 || loss < memory[best_loss] - threshold_ * std::abs(memory[best_loss])) {
    memory[has_best] = 1;
    memory[best_loss] = loss;
    memory[bad_epochs] = 0;
  } else {
    ++memory[bad_epochs];
  }
  if (memory[cooling_epochs] > 0) {
    --memory[cooling_epochs];
    memory[bad_epochs] = 0;
  }
  if (memory[bad_epochs] <= static_cast<double>(patience_)) return;
  constexpr double least_fall = 1e-8;
  const double rate = rate_ - memory[rate_lost];
  if (const double fall = rate - std::max(rate * factor_, min_rate_); fall > least_fall) memory[rate_lost] += fall;
  memory[cooling_epochs] = static_cast<double>(cooldown_);
  memory[bad_epochs] = 0;
}

}  // namespace optimizer
