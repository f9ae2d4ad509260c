#include <weft/node.hpp>

#include "layers/injective_kernel.hpp"
#include "layers/matrix_exponential.hpp"

namespace {

using curves::Fixed;
using weft::Index;
namespace activation = weft::activation;

enum class Activation {
  none,
  tanh,
  sigmoid,
  leaky_relu,
  elu,
  selu,
  softplus,
  prelu,
  prelu_free,
  min_max,
  smooth_min_max
};

struct InjectiveLayer {
  static void declare(weft::Declaration& node) {
    node.summary(
        "f(exp(W) x + b) with a strictly increasing f. It is one-to-one and keeps the orientation for all weights, so "
        "it maps a simple curve or surface to another (NIGnets).");
    node.input("points", weft::f32, {"dimensions", "count"}).about("2 or 3 rows of coordinates.");
    node.choice("activation",
                {"none", "tanh", "sigmoid", "leaky_relu", "elu", "selu", "softplus", "prelu", "prelu_free", "min_max",
                 "smooth_min_max"},
                "The trained slope of prelu stays positive; that of prelu_free may not, which gives up the guarantee.")
        .by_default("tanh")
        .refuse("relu",
                "it maps all negative numbers to 0, so the curve could collapse onto itself; use \"leaky_relu\" or "
                "\"prelu\"")
        .refuse("gelu",
                "it falls below 0 and rises again, so the curve could cross itself; use \"softplus\" or \"elu\"");
    node.choice("matrix", {"exponential", "plain"}, "A plain W may become singular, which gives up the guarantee.")
        .by_default("exponential");
    node.flag("skip", "Gives (f(z) + alpha^2 z) / 2 for z = exp(W) x + b, with a trained alpha.").by_default(false);
    node.number("slope", "Of leaky_relu below 0.").by_default(0.01).range(1e-6, 1e6);
    node.number("elu_alpha", "The depth of elu.").by_default(1).range(1e-6, 1e6);
    node.integer("groups", "Of a min-max activation.").by_default(6).range(1, 256);
    node.integer("lines", "In each group; by default as many as there are groups.").optional().range(1, 256);
    node.choice("positivity", {"exponential", "squared"},
                "A line's slope is exp(w), or w^2, which gives up the guarantee.")
        .by_default("exponential");
    node.number("spread", "W and b start uniform within this over the root of the dimensions.")
        .by_default(1)
        .at_least(0);
    node.output("points", weft::f32, {"dimensions", "count"});
    node.independent_along("count");
    node.example(R"({"x": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "layer": {"type": "curves.injective_layer", "in": "x", "activation": "tanh"}})");
  }

  explicit InjectiveLayer(const weft::Parameters& parameters)
      : kind(parameters.choice<Activation>("activation")),
        plain(parameters.text("matrix") == "plain"),
        skip(parameters.flag("skip")),
        squared(parameters.text("positivity") == "squared"),
        slope(static_cast<float>(parameters.number("slope"))),
        elu(kind == Activation::selu ? activation::Elu::selu()
                                     : activation::Elu{static_cast<float>(parameters.number("elu_alpha"))}),
        groups(parameters.integer("groups")),
        lines(parameters.has("lines") ? parameters.integer("lines") : groups) {}

  bool is_prelu() const { return kind == Activation::prelu || kind == Activation::prelu_free; }
  bool is_min_max() const { return kind >= Activation::min_max; }
  bool is_smooth() const { return kind == Activation::smooth_min_max; }
  /// Where things are: in the prepared table, and among the weights.
  Index skip_place() const { return dimensions * (dimensions + 1); }
  Index first_own_weight() const { return skip ? 3 : 2; }

  void shapes(weft::Shapes& shapes) {
    dimensions = curves::dimensions_of(shapes.input(0));
    const auto start = weft::Init::uniform(shapes.number("spread") / std::sqrt(dimensions));
    shapes.weight("W", {dimensions, dimensions}, start);
    shapes.weight("b", {dimensions}, start);
    if (skip) shapes.weight("alpha", {}, weft::Init::constant(1));
    if (kind == Activation::prelu) shapes.weight("log_a", {}, weft::Init::constant(std::log(0.25)));
    if (kind == Activation::prelu_free) shapes.weight("a", {}, weft::Init::constant(0.25));
    if (is_min_max()) {
      shapes.weight("w", {groups, lines}, weft::Init::normal(squared ? 1 : 0.5));
      // Lines that all start through the origin would leave most of them without a gradient.
      shapes.weight("c", {groups, lines}, weft::Init::uniform(0.5));
    }
    if (is_smooth()) shapes.weight("log_beta", {}, weft::Init::constant(2));
    shapes.prepared("table", {skip_place() + 2 + (is_min_max() ? 2 * groups * lines : 0)});
    const double each = is_min_max() ? (is_smooth() ? 0.15 : 0.04) * static_cast<double>(groups * lines) : 0.15;
    shapes.cost(each * static_cast<double>(shapes.input(0).size()));
    shapes.grain(128);
    const char* risk = plain                            ? "plain matrices"
                       : kind == Activation::prelu_free ? "free PReLU slopes"
                       : is_min_max() && squared        ? "squared min-max slopes"
                                                        : nullptr;
    if (risk != nullptr) shapes.warn(weft::text("not guaranteed: with ", risk, " the curve may cross itself"));
  }

  void initialize(weft::NewWeight w, weft::NewWeight b) const {
    // The sigmoid shrinks by 4 towards 1/2. Unless W and b undo that, a few layers leave next to nothing of the curve.
    if (kind == Activation::sigmoid) w.matrix().diagonal().array() += std::log(4.0F);
    std::array<float, 9> matrix{};
    curves::matrix_exponential(static_cast<int>(dimensions), w.data(), matrix.data());
    for (Index index = 0; index < w.size(); ++index) {
      if (kind == Activation::sigmoid) b.data()[index / dimensions] -= matrix[index] / 2;
      // A plain matrix starts where the exponential would, so that it has the target's orientation.
      if (plain) w.data()[index] = matrix[index];
    }
  }

  void prepare(const weft::Call& call, weft::Weight w, weft::Weight b, weft::Prepared prepared) const {
    float* table = prepared.data();
    if (plain) std::ranges::copy(w.span(), table);
    if (!plain) curves::matrix_exponential(static_cast<int>(dimensions), w.data(), table);
    std::ranges::copy(b.span(), table + dimensions * dimensions);
    const float alpha = skip ? call.get<weft::Weight>(2).scalar() : 0;
    table[skip_place()] = alpha * alpha;
    float* own = table + skip_place() + 1;
    const auto weight = [&](Index number) { return call.get<weft::Weight>(first_own_weight() + number); };
    *own = kind == Activation::prelu ? std::exp(weight(0).scalar()) : is_prelu() ? weight(0).scalar() : slope;
    if (!is_min_max()) return;
    for (const float root : weight(0).span()) *own++ = squared ? root * root : std::exp(root);
    *std::ranges::copy(weight(1).span(), own).out = is_smooth() ? std::exp(weight(2).scalar()) : 1;
  }

  void prepare_backward(const weft::Call& call, weft::Weight w, weft::Prepared table, weft::PreparedGrad d_prepared,
                        weft::WeightGrad d_w, weft::WeightGrad d_b) const {
    if (!d_w) return;
    const float* d_table = d_prepared.data();
    if (plain) d_w.array() += d_prepared.array().head(d_w.size());
    if (!plain) curves::matrix_exponential_backward(static_cast<int>(dimensions), w.data(), d_table, d_w.data());
    for (Index axis = 0; axis < dimensions; ++axis) d_b.data()[axis] += d_table[dimensions * dimensions + axis];
    if (skip) call.get<weft::WeightGrad>(2).scalar() += 2 * call.get<weft::Weight>(2).scalar() * d_table[skip_place()];
    const float *own = table.data() + skip_place() + 1, *d_own = d_table + skip_place() + 1;
    const auto d_weight = [&](Index number) { return call.get<weft::WeightGrad>(first_own_weight() + number).data(); };
    if (is_prelu()) *d_weight(0) += kind == Activation::prelu ? *d_own * *own : *d_own;
    if (!is_min_max()) return;
    const float* roots = call.get<weft::Weight>(first_own_weight()).data();
    float *d_roots = d_weight(0), *d_offsets = d_weight(1);
    for (Index line = 0; line < groups * lines; ++line) {
      d_roots[line] += d_own[line] * (squared ? 2 * roots[line] : own[line]);
      d_offsets[line] += d_own[groups * lines + line];
    }
    if (is_smooth()) *d_weight(2) += d_own[2 * groups * lines];
  }

  /// Calls `body(dimensions, activation)` with both known at compile time.
  template <class Body>
  void dispatch(const weft::Call& call, const float* table, bool learning, const Body& body) const {
    const float* own = table + skip_place() + 1;
    curves::with_dimensions(dimensions, [&](auto size) {
      if (kind == Activation::tanh) return body(size, Fixed<activation::Tanh>{});
      if (kind == Activation::none) return body(size, Fixed<activation::Identity>{});
      if (kind == Activation::sigmoid) return body(size, Fixed<activation::Sigmoid>{});
      if (kind == Activation::softplus) return body(size, Fixed<activation::Softplus>{});
      if (kind == Activation::elu || kind == Activation::selu) return body(size, Fixed<activation::Elu>{elu});
      if (is_min_max()) return body(size, curves::MinMax(own, groups, lines, is_smooth(), learning, call.scratch()));
      body(size, curves::Prelu{{*own}});
    });
  }

  void forward(const weft::Call& call, weft::In in, weft::Prepared table, weft::Out out) const {
    dispatch(call, table.data(), false, [&](auto size, const auto& function) {
      skip ? curves::injective_forward<size, true>(table.data(), function, in.extent(1), in.data(), out.data())
           : curves::injective_forward<size, false>(table.data(), function, in.extent(1), in.data(), out.data());
    });
  }

  void backward(const weft::Call& call, weft::In in, weft::Prepared table, weft::Result out, weft::InGrad d_out,
                weft::OutGrad d_in, weft::PreparedGrad d_table) const {
    const curves::InjectivePass pass{in.extent(1),
                                     in.data(),
                                     out.data(),
                                     d_out.data(),
                                     d_in ? d_in.data() : nullptr,
                                     d_table ? d_table.data() : nullptr};
    dispatch(call, table.data(), true, [&](auto size, const auto& function) {
      skip ? curves::injective_backward<size, true>(table.data(), function, pass)
           : curves::injective_backward<size, false>(table.data(), function, pass);
    });
  }

  Activation kind;
  bool plain, skip, squared;
  float slope;
  activation::Elu elu;
  Index groups, lines, dimensions = 0;
};

}  // namespace

WEFT_NODE(InjectiveLayer, "curves.injective_layer");
