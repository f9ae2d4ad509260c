// Nodes with one fault each, which the harness must find.
#include <weft/node.hpp>

#include <csignal>

namespace {

enum Flaw {
  none,
  kinked,
  gradient,
  last_gradient,
  weight_gradient,
  prepared_gradient,
  training_gradient,
  option_gradient,
  overwrites,
  needs_gradient,
  unwritten,
  overrun,
  underrun,
  scratch_overrun,
  backward_overrun,
  changes_input,
  reads_past_end,
  stale_scratch,
  counts_calls,
  dependent,
  ignores_offset,
  wrong_shape,
  throws,
  crashes,
};

/// y = exp(w) x^2 + b, unless `flaw` says otherwise.
struct Flawed {
  static void declare_as(weft::Declaration& node, const char* example) {
    node.summary("A node with a planted fault.");
    node.input("x", weft::f32, {"items"});
    node.flag("option", "Changes nothing.").by_default(false);
    node.output("y", weft::f32, {"items"});
    node.weight("w", weft::scalar);
    node.weight("b", weft::scalar);
    node.prepared("factor", weft::scalar);
    node.independent_along("items");
    node.example(example);
  }

  Flawed(const weft::Parameters& parameters, Flaw planted) : flaw(planted), option(parameters.flag("option")) {}

  void shapes(weft::Shapes& shapes) const {
    if (flaw == wrong_shape) shapes.bind("items", shapes.extent("items") + 1);
  }

  static void prepare(weft::Weight w, weft::Prepared factor) { factor.scalar() = std::exp(w.scalar()); }

  void forward(const weft::Call& call, weft::In x, weft::Weight, weft::Weight b, weft::Prepared factor,
               weft::Out y) const {
    if (flaw == throws) throw std::runtime_error("the planted exception");
    if (flaw == crashes) std::raise(SIGSEGV);
    const weft::Index count = x.size();
    float* scratch = call.scratch().take(count);
    for (weft::Index index = 0; index < count - (flaw == unwritten ? 1 : 0); ++index) {
      const float value = x.data()[index];
      y.data()[index] = factor.scalar() * value * value + b.scalar() + (flaw == kinked ? std::abs(value - kink) : 0);
    }
    if (flaw == overrun) y.data()[count] = 0;
    if (flaw == underrun) y.data()[-1] = 0;
    if (flaw == scratch_overrun) scratch[count] = 0;
    if (flaw == changes_input) const_cast<float*>(x.data())[0] = 0;
    if (flaw == reads_past_end) y.data()[0] += 0 * x.data()[count];
    if (flaw == stale_scratch) y.data()[0] += 0 * scratch[0];
    static float calls = 0;
    if (flaw == counts_calls) y.data()[0] += 1e-6F * ++calls;
    if (flaw == dependent) y.data()[0] += x.data()[count - 1];
    if (flaw == ignores_offset) y.data()[0] += static_cast<float>(call.random().uniform());
  }

  void backward(const weft::Call& call, weft::In x, weft::Prepared factor, weft::InGrad d_y, weft::OutGrad d_x,
                weft::WeightGrad, weft::WeightGrad d_b, weft::PreparedGrad d_factor) const {
    const bool wrong =
        flaw == gradient || (flaw == training_gradient && call.training()) || (flaw == option_gradient && option);
    const weft::Index count = x.size();
    for (weft::Index index = 0; index < count; ++index) {
      const float value = x.data()[index];
      const float arriving = d_y.data()[index];
      const float slope =
          (wrong ? 2.04F : 2) * factor.scalar() * value + (flaw == kinked ? std::copysign(1.0F, value - kink) : 0);
      if (d_x && flaw == overwrites) d_x.data()[index] = 0;
      const bool skipped = (flaw == last_gradient && index >= 32) || (flaw == needs_gradient && !d_b);
      if (d_x && !skipped) d_x.data()[index] += slope * arriving;
      if (d_b) d_b.scalar() += (flaw == weight_gradient ? 1.02F : 1) * arriving;
      if (d_factor) d_factor.scalar() += value * value * arriving;
    }
    if (d_x && flaw == backward_overrun) d_x.data()[count] = 0;
  }

  void prepare_backward(weft::Prepared factor, weft::PreparedGrad d_factor, weft::WeightGrad d_w) const {
    // Right at the initial w = 0, and nowhere else.
    d_w.scalar() += d_factor.scalar() * (flaw == prepared_gradient ? 1 : factor.scalar());
  }

  /// A hair from one input.
  static constexpr float kink = 0.0005F;
  Flaw flaw;
  bool option;
};

struct Climber {
  static void declare(weft::Declaration& node) {
    node.summary("An optimizer that goes uphill.");
    node.input("loss", weft::f32);
    node.optimizer();
    node.example(R"({"w": {"type": "core.weight", "shape": [1]}, "goal": {"type": "core.random", "shape": [1]},
                     "mse": {"type": "loss.mse", "in": ["w", "goal"]}, "up": {"type": "planted.climbs", "in": "mse"}})");
  }

  static void forward(weft::NewWeight w, weft::WeightGrad d_w) { w.scalar() += 0.01F * d_w.scalar(); }
};

struct Idler {
  static void declare(weft::Declaration& node) {
    node.summary("A writer that writes nothing.");
    node.writer();
    node.example(R"({"idle": {"type": "planted.idles"}})");
  }

  static void forward() {}
};

struct Spiller {
  static void declare(weft::Declaration& node) {
    node.summary("A constant that writes more than it allocates.");
    node.output("values", weft::f32);
    node.constant();
    node.example(R"({"spill": {"type": "planted.spills"}})");
  }

  static void forward(weft::Make values) { std::fill_n(values.tensor({3}).data(), 4, 1.0F); }
};

#define PLANT(flaw)                                                                                                    \
  struct Planted_##flaw : Flawed {                                                                                     \
    static void declare(weft::Declaration& node) {                                                                     \
      declare_as(                                                                                                      \
          node, R"({"x": {"type": "core.linspace", "count": "$n"}, "y": {"in": "x", "type": "planted.)" #flaw "\"}}"); \
    }                                                                                                                  \
    explicit Planted_##flaw(const weft::Parameters& parameters) : Flawed(parameters, Flaw::flaw) {}                    \
  };                                                                                                                   \
  WEFT_NODE(Planted_##flaw, "planted." #flaw)

PLANT(none);
PLANT(kinked);
PLANT(gradient);
PLANT(last_gradient);
PLANT(weight_gradient);
PLANT(prepared_gradient);
PLANT(training_gradient);
PLANT(option_gradient);
PLANT(overwrites);
PLANT(needs_gradient);
PLANT(unwritten);
PLANT(overrun);
PLANT(underrun);
PLANT(scratch_overrun);
PLANT(backward_overrun);
PLANT(changes_input);
PLANT(reads_past_end);
PLANT(stale_scratch);
PLANT(counts_calls);
PLANT(dependent);
PLANT(ignores_offset);
PLANT(wrong_shape);
PLANT(throws);
PLANT(crashes);

}  // namespace

WEFT_NODE(Climber, "planted.climbs");
WEFT_NODE(Idler, "planted.idles");
WEFT_NODE(Spiller, "planted.spills");
