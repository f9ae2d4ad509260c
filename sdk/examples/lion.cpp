// An optimizer. Its memory is declared state, so the engine saves and restores it.
#include <weft/node.hpp>

namespace {

struct Lion {
  static void declare(weft::Declaration& node) {
    node.summary("Steps by the sign of a blend of gradient and momentum (Chen and others, 2023).");
    node.input("loss", weft::f32, weft::scalar);
    node.number("rate", "How far each weight moves in a step.").by_default(0.001).at_least(0);
    node.optimizer();
    node.example(R"({"w": {"type": "core.weight", "shape": ["$n"]}, "goal": {"type": "core.random", "shape": ["$n"]},
                     "mse": {"type": "loss.mse", "in": ["w", "goal"]},
                     "lion": {"type": "example.lion", "in": "mse", "rate": 0.01}})");
  }

  explicit Lion(const weft::Parameters& parameters) : rate(static_cast<float>(parameters.number("rate"))) {}

  static void shapes(weft::Shapes& shapes) {
    for (weft::Index index = 0; index < shapes.weight_count(); ++index) {
      const auto weight = shapes.get<weft::Weight>(index);
      shapes.state(weft::text(weight.name(), ".momentum"), weight.shape());
    }
  }

  void forward(const weft::Call& call) const {
    for (weft::Index index = 0; index < call.weight_count(); ++index) {
      const auto gradient = call.get<weft::WeightGrad>(index).array();
      auto momentum = call.get<weft::State>(index).array();
      call.get<weft::NewWeight>(index).array() -= rate * (0.9F * momentum + 0.1F * gradient).sign();
      momentum = 0.99F * momentum + 0.01F * gradient;
    }
  }

  float rate;
};

}  // namespace

WEFT_NODE(Lion, "example.lion");
