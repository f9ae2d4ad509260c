#include <weft/node.hpp>

namespace {

struct Add {
  static void declare(weft::Declaration& node) {
    node.summary("A weighted sum of tensors of one shape: a residual connection, or a loss with penalties.");
    node.input("terms", weft::f32).variadic();
    node.numbers("factors", "One factor per term; by default all are 1.").optional();
    node.output("sum", weft::f32);
    node.example(
        R"({"a": {"type": "core.random", "shape": ["$n", 16]}, "b": {"type": "core.random", "shape": ["$n", 16]},
                     "sum": {"type": "core.add", "in": ["a", "b"], "factors": [1, 0.5]}})");
  }

  void shapes(weft::Shapes& shapes) {
    factors.assign(shapes.input_count(), 1);
    if (shapes.has("factors")) {
      const std::vector<double> given = shapes.numbers("factors");
      if (given.size() != factors.size()) {
        throw weft::ParameterError("factors", given.size(), " factors do not match ", factors.size(), " terms");
      }
      factors.assign(given.begin(), given.end());
    }
    shapes.output(0, weft::f32, shapes.input(0).shape(), shapes.split_elementwise());
  }

  void forward(const weft::Call& call, weft::In first, weft::Out sum) const {
    sum.array() = factors[0] * first.array();
    for (weft::Index term = 1; term < call.input_count(); ++term) {
      sum.array() += factors[term] * call.get<weft::In>(term).array();
    }
  }

  void backward(const weft::Call& call, weft::InGrad d_sum) const {
    for (weft::Index term = 0; term < call.input_count(); ++term) {
      if (const auto d_term = call.get<weft::OutGrad>(term)) d_term.array() += factors[term] * d_sum.array();
    }
  }

  std::vector<float> factors;
};

}  // namespace

WEFT_NODE(Add, "core.add");
