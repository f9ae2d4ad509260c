// Adam (Kingma and Ba, 2015) and AdamW (Loshchilov and Hutter, 2019), which differ only in where the decay enters.
#include <weft/node.hpp>

#include "schedule.hpp"
#include "update.hpp"

namespace {
namespace simd = weft::simd;

struct Adam {
  static void declare_moments(weft::Declaration& node) {
    optimizer::Schedule::declare(node, 1e-3);
    node.number("beta1", "The memory of the gradient's mean.").by_default(0.9).range(0, 0.999999);
    node.number("beta2", "The memory of its mean square.").by_default(0.999).range(0, 0.999999);
    node.number("epsilon", "Added to the root mean square.").by_default(1e-8).range(1e-30, 1);
  }

  static void declare(weft::Declaration& node) {
    node.summary("Adam: steps scaled by running moments of the gradient.");
    declare_moments(node);
    node.number("weight_decay", "Adds this times the weight to its gradient.").by_default(0).at_least(0);
    node.example(R"({"w": {"type": "core.weight", "shape": ["$n"]}, "goal": {"type": "core.random", "shape": ["$n"]},
                     "mse": {"type": "loss.mse", "in": ["w", "goal"]},
                     "adam": {"type": "optimizer.adam", "in": "mse", "rate": 0.1, "schedule": {"kind": "cosine"}}})");
  }

  explicit Adam(const weft::Parameters& parameters)
      : schedule(parameters),
        beta1(parameters.number("beta1")),
        beta2(parameters.number("beta2")),
        epsilon(parameters.number("epsilon")),
        gradient_decay(parameters.number("weight_decay")) {}

  static void shapes(weft::Shapes& shapes) {
    optimizer::Schedule::shapes(shapes);
    shapes.state("powers", {2}, weft::Init::constant(1), weft::f64);
    shapes.state("mean", {optimizer::moment_length(shapes)});
    shapes.state("mean_square", {optimizer::moment_length(shapes)});
  }

  void forward(const weft::Call& call, weft::State, weft::State powers, weft::State means, weft::State squares) const {
    const double rate = schedule.rate(call);
    const double mean_bias = 1 - (powers.data<double>()[0] *= beta1);
    const double root_bias = std::sqrt(1 - (powers.data<double>()[1] *= beta2));
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const auto rule = [mean = means.data(), square = squares.data(), clip = schedule.clip_factor(call),
                       decay = narrow(gradient_decay), kept = narrow(1 - rate * weight_decay),
                       gain1 = narrow(1 - beta1), gain2 = narrow(1 - beta2),
                       step = narrow(rate * root_bias / mean_bias),
                       floor = narrow(epsilon * root_bias)](simd::Lanes weight, simd::Lanes gradient, weft::Index at) {
      gradient = clip * gradient + decay * weight;
      simd::Lanes first = simd::load(mean + at);
      simd::Lanes second = simd::load(square + at);
      simd::store(mean + at, first += gain1 * (gradient - first));
      simd::store(square + at, second += gain2 * (gradient * gradient - second));
      return kept * weight - step * first / (simd::sqrt(second) + floor);
    };
    optimizer::update_weights(call, means.size(), rule);
  }

  void end_epoch(const weft::Call& call) const { schedule.end_epoch(call); }

  optimizer::Schedule schedule;
  double beta1, beta2, epsilon, gradient_decay;
  double weight_decay = 0;
};

struct AdamW : Adam {
  static void declare(weft::Declaration& node) {
    node.summary("Adam with weight decay that bypasses the moments.");
    declare_moments(node);
    node.number("weight_decay", "Each step shrinks the weights by this times the rate.").by_default(0.01).at_least(0);
    node.example(R"({"w": {"type": "core.weight", "shape": ["$n"]}, "goal": {"type": "core.random", "shape": ["$n"]},
                     "mse": {"type": "loss.mse", "in": ["w", "goal"]},
                     "adamw": {"type": "optimizer.adamw", "in": "mse", "rate": 0.1}})");
  }

  explicit AdamW(const weft::Parameters& parameters) : Adam(parameters) { std::swap(gradient_decay, weight_decay); }
};

}  // namespace

WEFT_NODE(Adam, "optimizer.adam");
WEFT_NODE(AdamW, "optimizer.adamw");
