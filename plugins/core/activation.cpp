#include <weft/activations.hpp>
#include <weft/node.hpp>

namespace {

namespace simd = weft::simd;

enum class Function { relu, gelu, tanh, sigmoid, leaky_relu, elu, softplus, none };

struct Activation {
  static void declare(weft::Declaration& node) {
    node.summary("Applies a function to each element.");
    node.input("x", weft::f32);
    node.choice("function", {"relu", "gelu", "tanh", "sigmoid", "leaky_relu", "elu", "softplus", "none"},
                "GELU is the exact form, x times the normal distribution function.")
        .by_default("relu");
    node.output("y", weft::f32);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]},
                     "bent": {"type": "core.activation", "in": "x", "function": "gelu"}})");
  }

  explicit Activation(const weft::Parameters& parameters) : function(parameters.choice<Function>("function")) {}

  void shapes(weft::Shapes& shapes) const {
    shapes.output(0, weft::f32, shapes.input(0).shape(), shapes.split_elementwise());
    shapes.cost((function == Function::relu ? 0.05 : 0.25) * static_cast<double>(shapes.input(0).size()));
  }

  template <class Work>
  void with_function(const Work& work) const {
    using namespace weft::activation;
    switch (function) {
      case Function::relu:
        return work(Relu());
      case Function::gelu:
        return work(Gelu());
      case Function::tanh:
        return work(Tanh());
      case Function::sigmoid:
        return work(Sigmoid());
      case Function::leaky_relu:
        return work(LeakyRelu());
      case Function::elu:
        return work(Elu());
      case Function::softplus:
        return work(Softplus());
      case Function::none:
        return work(Identity());
    }
  }

  void forward(weft::In x, weft::Out y) const {
    with_function([from = x.data(), to = y.data(), size = x.size()](auto bend) {
      simd::for_each(size, [=](weft::Index at, auto count) {
        simd::store(to + at, bend.value(simd::load(from + at, count)), count);
      });
    });
  }

  void backward(weft::In x, weft::Result y, weft::InGrad d_y, weft::OutGrad d_x) const {
    with_function(
        [before = x.data(), after = y.data(), from = d_y.data(), to = d_x.data(), size = x.size()](auto bend) {
          simd::for_each(size, [=](weft::Index at, auto count) {
            const simd::Lanes slope = bend.slope(simd::load(before + at, count), simd::load(after + at, count));
            simd::add_to(to + at, slope * simd::load(from + at, count), count);
          });
        });
  }

  Function function;
};

}  // namespace

WEFT_NODE(Activation, "core.activation");
