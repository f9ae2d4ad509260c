#include <weft/node.hpp>

#include "extents.hpp"

namespace {

struct Constant {
  static void declare(weft::Declaration& node) {
    node.summary("A tensor written out in the pipeline.");
    node.numbers("values", "The elements, row by row; or one number for all of them.");
    node.numbers("shape", "Its extents; by default one axis.").optional().range(0, core::largest_extent);
    node.flag("integers", "Gives i32 instead of f32.").by_default(false);
    node.output("values", "f32|i32");
    node.constant();
    node.example(R"({"ones": {"type": "core.constant", "values": 1, "shape": ["$n", 2]}})");
  }

  explicit Constant(const weft::Parameters& parameters)
      : values(parameters.numbers("values")),
        shape(parameters.has("shape") ? core::shape_parameter(parameters) : weft::Shape{std::ssize(values)}),
        integers(parameters.flag("integers")) {
    for (const double value : values) {
      if (integers && (value != std::floor(value) || std::abs(value) > INT32_MAX)) {
        throw weft::ParameterError("values", value, " is not a 32-bit integer");
      }
    }
  }

  const char* output_type(int) const { return integers ? "i32" : "f32"; }

  template <class T>
  void fill(std::span<T> elements) const {
    if (values.size() != 1 && values.size() != elements.size()) {
      throw weft::ParameterError("values", values.size(), " numbers do not fill the shape ", shape);
    }
    for (std::size_t index = 0; index < elements.size(); ++index) {
      elements[index] = static_cast<T>(values[values.size() == 1 ? 0 : index]);
    }
  }

  void forward(weft::Make out) const { integers ? fill(out.tensor<std::int32_t>(shape)) : fill(out.tensor(shape)); }

  std::vector<double> values;
  weft::Shape shape;
  bool integers;
};

}  // namespace

WEFT_NODE(Constant, "core.constant");
