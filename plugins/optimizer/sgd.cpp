#include <weft/node.hpp>

#include "schedule.hpp"
#include "update.hpp"

namespace {
namespace simd = weft::simd;

struct Sgd {
  static void declare(weft::Declaration& node) {
    node.summary("Stochastic gradient descent, with momentum on request.");
    optimizer::Schedule::declare(node, 0.01);
    node.number("momentum", "The share of the last step's velocity that is kept.").by_default(0).range(0, 1);
    node.flag("nesterov", "Looks ahead along the velocity.").by_default(false);
    node.number("weight_decay", "Adds this times the weight to its gradient.").by_default(0).at_least(0);
    node.example(R"({"w": {"type": "core.weight", "shape": ["$n"]}, "goal": {"type": "core.random", "shape": ["$n"]},
                     "mse": {"type": "loss.mse", "in": ["w", "goal"]},
                     "sgd": {"type": "optimizer.sgd", "in": "mse", "rate": 0.1, "momentum": 0.9}})");
  }

  explicit Sgd(const weft::Parameters& parameters)
      : schedule(parameters),
        momentum(static_cast<float>(parameters.number("momentum"))),
        decay(static_cast<float>(parameters.number("weight_decay"))),
        nesterov(parameters.flag("nesterov")) {}

  static void shapes(weft::Shapes& shapes) {
    optimizer::Schedule::shapes(shapes);
    shapes.state("velocity", {optimizer::moment_length(shapes)});
  }

  void forward(const weft::Call& call, weft::State, weft::State velocities) const {
    const auto rate = static_cast<float>(schedule.rate(call));
    const float clip = schedule.clip_factor(call);
    float* velocity = velocities.data();
    optimizer::update_weights(call, velocities.size(),
                              [=, *this](simd::Lanes weight, simd::Lanes gradient, weft::Index at) {
                                gradient = clip * gradient + decay * weight;
                                const simd::Lanes moving = momentum * simd::load(velocity + at) + gradient;
                                simd::store(velocity + at, moving);
                                return weight - rate * (nesterov ? gradient + momentum * moving : moving);
                              });
  }

  void end_epoch(const weft::Call& call) const { schedule.end_epoch(call); }

  optimizer::Schedule schedule;
  float momentum, decay;
  bool nesterov;
};

}  // namespace

WEFT_NODE(Sgd, "optimizer.sgd");
