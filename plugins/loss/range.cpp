#include <weft/node.hpp>

namespace {

struct Range {
  static void declare(weft::Declaration& node) {
    node.summary("A penalty that keeps values within bounds: the mean squared amount by which they are outside.");
    node.input("values", weft::f32, {"..."});
    node.input("reference", weft::f32, {"..."}).optional().about("If given, the bounds apply to values / reference.");
    node.number("low", "The lower bound.").optional();
    node.number("high", "The upper bound.").optional();
    node.output("loss", weft::f32, weft::scalar);
    node.output("least", weft::f32, weft::scalar).about("The least value or ratio.");
    node.example(
        R"({"a": {"type": "core.random", "shape": ["$n"]}, "b": {"type": "core.random", "shape": ["$n"], "low": 0.5},
                     "loss": {"type": "loss.range", "in": {"values": "a", "reference": "b"}, "low": 0, "high": 0.5}})");
  }

  static constexpr float far = std::numeric_limits<float>::infinity();

  explicit Range(const weft::Parameters& parameters)
      : low(parameters.has("low") ? static_cast<float>(parameters.number("low")) : -far),
        high(parameters.has("high") ? static_cast<float>(parameters.number("high")) : far) {
    if (low > high) throw weft::ParameterError("high", "must not be below \"low\"");
  }

  static void shapes(weft::Shapes& shapes) {
    if (shapes.input(0).size() == 0) throw weft::InputError(shapes.input(0).description(), ", which holds no value");
  }

  static auto ratios_of(const weft::Call& call, weft::In values, weft::In reference) {
    Eigen::Map<weft::Column<float>> ratios(call.scratch().take(values.size()), values.size());
    ratios = values.array();
    if (reference) ratios /= reference.array();
    return ratios;
  }

  void forward(const weft::Call& call, weft::In values, weft::In reference, weft::Out loss, weft::Out least) const {
    const auto ratios = ratios_of(call, values, reference);
    loss.scalar() = (ratios - ratios.max(low).min(high)).square().mean();
    least.scalar() = ratios.minCoeff();
  }

  void backward(const weft::Call& call, weft::In values, weft::In reference, weft::InGrad d_loss, weft::InGrad d_least,
                weft::OutGrad d_values, weft::OutGrad d_reference) const {
    auto slopes = ratios_of(call, values, reference);
    weft::Index least = 0;
    if (d_least) slopes.minCoeff(&least);
    slopes =
        (slopes - slopes.max(low).min(high)) * (d_loss ? 2 * d_loss.scalar() / static_cast<float>(values.size()) : 0);
    if (d_least) slopes[least] += d_least.scalar();
    if (reference) slopes /= reference.array();
    if (d_values) d_values.array() += slopes;
    if (d_reference) d_reference.array() -= slopes * values.array() / reference.array();
  }

  float low, high;
};

}  // namespace

WEFT_NODE(Range, "loss.range");
