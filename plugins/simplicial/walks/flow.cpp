#include <weft/node.hpp>

#include "convolution/domain.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

struct Flow {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The walk so far as a signal on edges: each step adds 1 along its edge's orientation and -1 against it.");
    declare_batch_inputs(node, complex_or_crops);
    node.output("flow", weft::f32, {"batch", "edges", 1});
    node.example(EXAMPLE_SAMPLES R"( "flow": {"type": "simplicial.flow", "in": {)" EXAMPLE_BATCH "}}}", 5, 1000);
  }

  void shapes(weft::Shapes& shapes) {
    const weft::In domain = shapes.input(0);
    cropped = is_cropped(domain);
    if (!cropped) samples_on(Complex(domain), shapes.input(1));
    shapes.bind("edges", cropped ? Crops(domain).rows.back() : std::ssize(Complex(domain).edges));
  }

  void forward(weft::In domain, weft::In samples, weft::In batch, weft::Out flows) const {
    flows.array().setZero();
    float* flow = flows.data();
    for (const Id sample : batch.span<Id>()) {
      if (cropped) {
        for (const Id step : Crops(domain).steps(sample)) flow[std::abs(step) - 1] += step > 0 ? 1.0F : -1.0F;
      } else {
        for_each_step(Complex(domain), Samples(samples).past(sample), [&](Id edge, float sign) { flow[edge] += sign; });
      }
      flow += flows.extent(1);
    }
  }

  bool cropped = false;
};

}  // namespace

WEFT_NODE(Flow, "simplicial.flow");

}  // namespace simplicial
