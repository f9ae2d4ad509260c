#include <weft/activations.hpp>
#include <weft/node.hpp>

#include "layers/perceptron.hpp"

namespace {

using curves::Features;
using curves::Index;
using curves::Lanes;
namespace activation = weft::activation;
namespace simd = weft::simd;

enum class HiddenActivation { gelu, tanh, relu, prelu };
enum class Norm { layer, none, batch };
/// A block's weights in their order; the last three are not always there.
enum Part { matrix, bias, gain, shift, slope };

constexpr Index most_blocks = 32;

/// What a block's forward pass leaves for its backward pass.
struct Trace {
  Features in, normed, scales, before_activation;
  const float* statistics = nullptr;
};

struct RadiusNetwork {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The pre-auxiliary network of NIGnets and geodiff: scales each point of a circle or sphere by a positive "
        "radius "
        "from a free perceptron. The result is star-shaped, and so simple, for all weights and codes.");
    node.input("points", weft::f32, {"dimensions", "count"}).about("From curves.circle or curves.sphere.");
    node.input("code", weft::f32).optional().about("A latent code, the same for all points.");
    node.integer("blocks", "Hidden layers.").by_default(2).range(1, most_blocks);
    node.integer("width", "Their features.").by_default(20).range(1, 4096);
    node.choice("activation", {"gelu", "tanh", "relu", "prelu"}, "Of the hidden layers.").by_default("gelu");
    node.choice("norm", {"layer", "none", "batch"},
                "Batch statistics are frozen outside training, so that resampling keeps the shape.")
        .by_default("layer");
    node.flag("residual", "Averages a block's result with its input where their widths agree.").by_default(true);
    node.choice("output", {"softplus"}, "What makes the radius positive.")
        .by_default("softplus")
        .refuse("relu", "it allows a radius of 0, which sends whole arcs to the origin");
    node.output("points", weft::f32, {"dimensions", "count"});
    node.independent_along("count");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "circle": {"type": "curves.circle", "in": "t"},
                     "code": {"type": "core.weight", "shape": [3]},
                     "star": {"type": "curves.radius_network", "in": {"points": "circle", "code": "code"}}})");
  }

  explicit RadiusNetwork(const weft::Parameters& parameters)
      : blocks(parameters.integer("blocks")),
        width(parameters.integer("width")),
        kind(parameters.choice<HiddenActivation>("activation")),
        norm(parameters.choice<Norm>("norm")),
        residual(parameters.flag("residual")) {}

  void shapes(weft::Shapes& shapes) {
    dimensions = curves::dimensions_of(shapes.input(0));
    inputs = dimensions + (shapes.input(1) ? shapes.input(1).size() : 0);
    const auto add_linear = [&](const std::string& suffix, Index rows, Index columns) {
      shapes.weight("W" + suffix, {rows, columns}, weft::Init::uniform(1 / std::sqrt(columns)));
      shapes.weight("b" + suffix, {rows}, weft::Init::uniform(1 / std::sqrt(columns)));
    };
    for (Index block = 0; block < blocks; ++block) {
      const std::string number = std::to_string(block);
      add_linear(number, width, block == 0 ? inputs : width);
      if (norm != Norm::none) shapes.weight("gain" + number, {width}, weft::Init::constant(1));
      if (norm != Norm::none) shapes.weight("shift" + number, {width});
      if (kind == HiddenActivation::prelu) shapes.weight("a" + number, {}, weft::Init::constant(0.25));
    }
    add_linear("_radius", 1, width);
    if (norm == Norm::batch) shapes.state("statistics", {blocks, 2, width});
    if (norm == Norm::batch && shapes.training()) shapes.needs_all();
    shapes.cost(static_cast<double>(shapes.extent("count") * blocks * width) *
                (0.4 + 0.02 * static_cast<double>(width)));
    shapes.grain(128);
  }

  void initialize(weft::State statistics) const {
    for (Index block = 0; block < blocks && statistics; ++block) statistics.row(block).tail(width) = 1;
  }

  /// A weight or its gradient, or null. The output layer counts as one more block.
  template <class Kind = weft::Weight>
  auto part(const weft::Call& call, Index block, Part which) const {
    const Index each = (norm == Norm::none ? 2 : 4) + (kind == HiddenActivation::prelu ? 1 : 0);
    const auto tensor = call.get<Kind>(block * each + (which == slope ? each - 1 : Index{which}));
    return tensor ? tensor.data() : nullptr;
  }

  template <class Body>
  void with_activation(const weft::Call& call, Index block, const Body& body) const {
    if (kind == HiddenActivation::gelu) return body(activation::Gelu{});
    if (kind == HiddenActivation::tanh) return body(activation::Tanh{});
    body(activation::LeakyRelu{kind == HiddenActivation::prelu ? *part(call, block, slope) : 0});
  }

  bool skips(const Features& in) const { return residual && in.count == width; }

  void normalise(const weft::Call& call, Index block, Trace& trace) const {
    trace.normed = trace.before_activation;
    trace.before_activation = Features(trace.in.points, width, call.scratch());
    if (norm == Norm::layer) {
      trace.scales = Features(trace.in.points, 1, call.scratch());
      layer_norm(trace.normed, trace.scales);
    } else {
      float* statistics = call.get<weft::State>(0).row(block).data();
      if (call.training()) measure_batch(trace.normed, statistics);
      batch_norm(trace.normed, trace.statistics = statistics);
    }
    const float *gains = part(call, block, gain), *shifts = part(call, block, shift);
    for (Index column = 0; column < trace.in.columns; ++column) {
      for (Index k = 0; k < width; ++k)
        trace.before_activation.column(column)[k] = gains[k] * trace.normed.column(column)[k] + shifts[k];
    }
  }

  /// Runs all layers; the last trace is that of the output layer.
  void run(const weft::Call& call, weft::In points, weft::In code, std::span<Trace> traces) const {
    Features features(points.extent(1), inputs, call.scratch());
    for (Index column = 0; column < features.columns; ++column) {
      for (Index k = 0; k < inputs; ++k) {
        features.column(column)[k] =
            k < dimensions ? simd::load(points.row(k).data() + column * simd::width, features.points_in(column))
                           : simd::broadcast(code.data()[k - dimensions]);
      }
    }
    for (Index block = 0; block <= blocks; ++block) {
      Trace& trace = traces[block] = {
          .in = features, .before_activation = {features.points, block < blocks ? width : 1, call.scratch()}};
      linear(part(call, block, matrix), part(call, block, bias), trace.in, trace.before_activation);
      if (block == blocks) break;
      if (norm != Norm::none) normalise(call, block, trace);
      features = Features(features.points, width, call.scratch());
      with_activation(call, block, [&](const auto function) {
        for (Index at = 0; at < features.columns * width; ++at) {
          const Lanes value = function.value(trace.before_activation.values[at]);
          features.values[at] = skips(trace.in) ? 0.5F * (value + trace.in.values[at]) : value;
        }
      });
    }
  }

  void forward(const weft::Call& call, weft::In points, weft::In code, weft::Out out) const {
    std::array<Trace, most_blocks + 1> traces;
    run(call, points, code, traces);
    const Index total = points.extent(1);
    simd::for_each(total, [&](Index at, auto count) {
      const Lanes radius = activation::Softplus::value(traces[blocks].before_activation.values[at / simd::width]);
      for (Index place = at; place < points.size(); place += total) {
        simd::store(out.data() + place, radius * simd::load(points.data() + place, count), count);
      }
    });
  }

  /// Turns the gradient at a block's result into that at its linear layer's, and starts `d_in` with the residual's.
  void differentiate_block(const weft::Call& call, Index block, const Trace& trace, const Features& gradient,
                           const Features& d_in) const {
    Lanes d_slope{};
    with_activation(call, block, [&](const auto function) {
      for (Index at = 0; at < gradient.columns * width; ++at) {
        const Lanes z = trace.before_activation.values[at];
        if (skips(trace.in)) d_in.values[at] = gradient.values[at] *= 0.5F;
        d_slope += gradient.values[at] * simd::min(z, Lanes{});
        gradient.values[at] *= function.slope(z, function.value(z));
      }
    });
    const bool learning = part<weft::WeightGrad>(call, block, matrix) != nullptr;
    if (learning && kind == HiddenActivation::prelu) *part<weft::WeightGrad>(call, block, slope) += simd::sum(d_slope);
    if (norm == Norm::none) return;
    for (Index k = 0; k < width; ++k) {
      const float factor = part(call, block, gain)[k];
      Lanes d_gain{}, d_shift{};
      for (Index column = 0; column < gradient.columns; ++column) {
        d_gain += gradient.column(column)[k] * trace.normed.column(column)[k];
        d_shift += gradient.column(column)[k];
        gradient.column(column)[k] *= factor;
      }
      if (learning) part<weft::WeightGrad>(call, block, gain)[k] += simd::sum(d_gain);
      if (learning) part<weft::WeightGrad>(call, block, shift)[k] += simd::sum(d_shift);
    }
    if (norm == Norm::layer) layer_norm_backward(trace.normed, trace.scales, gradient);
    if (norm == Norm::batch) batch_norm_backward(trace.normed, trace.statistics, call.training(), gradient);
  }

  void backward(const weft::Call& call, weft::In points, weft::In code, weft::InGrad d_out, weft::OutGrad d_points,
                weft::OutGrad d_code) const {
    std::array<Trace, most_blocks + 1> traces;
    run(call, points, code, traces);
    const Index total = points.extent(1);
    Features gradient(total, 1, call.scratch());
    simd::for_each(total, [&](Index at, auto count) {
      const Lanes z = traces[blocks].before_activation.values[at / simd::width];
      for (Index place = at; place < points.size(); place += total) {
        const Lanes d_y = simd::load(d_out.data() + place, count);
        gradient.values[at / simd::width] +=
            d_y * simd::load(points.data() + place, count) * activation::Softplus::slope(z, z);
        if (d_points) simd::add_to(d_points.data() + place, d_y * activation::Softplus::value(z), count);
      }
    });
    for (Index block = blocks; block >= 0; --block) {
      const Features d_in(total, traces[block].in.count, call.scratch());
      if (block < blocks) differentiate_block(call, block, traces[block], gradient, d_in);
      linear_backward(part(call, block, matrix), traces[block].in, gradient, d_in,
                      part<weft::WeightGrad>(call, block, matrix), part<weft::WeightGrad>(call, block, bias));
      gradient = d_in;
    }
    simd::for_each(total, [&](Index at, auto count) {
      const Lanes* column = gradient.column(at / simd::width);
      for (Index k = 0; k < dimensions && d_points; ++k)
        simd::add_to(d_points.data() + k * total + at, column[k], count);
      for (Index k = dimensions; k < inputs && d_code; ++k) d_code.data()[k - dimensions] += simd::sum(column[k]);
    });
  }

  Index blocks, width;
  HiddenActivation kind;
  Norm norm;
  bool residual;
  Index dimensions = 0, inputs = 0;
};

}  // namespace

WEFT_NODE(RadiusNetwork, "curves.radius_network");
