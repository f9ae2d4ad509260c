#include <weft/node.hpp>

#include "extents.hpp"

namespace {

enum class Distribution { uniform, normal, integers };

struct RandomTensor {
  static void declare(weft::Declaration& node) {
    node.summary("A random tensor, drawn once from the run's seed.");
    node.numbers("shape", "Its extents.").range(0, core::largest_extent);
    node.choice("distribution", {"uniform", "normal", "integers"}, "Normal has the mean 0 and the deviation `high`.")
        .by_default("uniform");
    node.number("low", "The lower bound. Integers start at 0 if it is left out, and uniform numbers at -1.").optional();
    node.number("high", "The upper bound, which is never reached.").by_default(1);
    node.integer("item_axis", "The axis that runs over points or samples.").by_default(0).range(0, WEFT_MAX_RANK - 1);
    node.output("values", "f32|i32");
    node.constant();
    node.example(R"({"x": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1}})");
  }

  explicit RandomTensor(const weft::Parameters& parameters)
      : shape(core::shape_parameter(parameters)),
        distribution(parameters.choice<Distribution>("distribution")),
        low(distribution == Distribution::integers ? 0 : -1),
        high(parameters.number("high")),
        item_axis(std::min(static_cast<int>(parameters.integer("item_axis")), shape.rank() - 1)) {
    if (parameters.has("low")) low = parameters.number("low");
    if (distribution != Distribution::normal && low >= high)
      throw weft::ParameterError("high", "must be above \"low\"");
    if (distribution == Distribution::integers && std::max(-low, high) > INT32_MAX) {
      throw weft::ParameterError("high", "the bounds must fit in 32 bits");
    }
  }

  const char* output_type(int) const { return distribution == Distribution::integers ? "i32" : "f32"; }

  void forward(const weft::Call& call, weft::Make values) const {
    weft::Random random = call.random();
    if (distribution == Distribution::integers) {
      for (std::int32_t& value : values.tensor<std::int32_t>(shape, item_axis)) {
        value = static_cast<std::int32_t>(std::floor(random.uniform(low, high)));
      }
      return;
    }
    for (float& value : values.tensor(shape, item_axis)) {
      value =
          static_cast<float>(distribution == Distribution::normal ? high * random.normal() : random.uniform(low, high));
    }
  }

  weft::Shape shape;
  Distribution distribution;
  double low, high;
  int item_axis;
};

}  // namespace

WEFT_NODE(RandomTensor, "core.random");
