#include <weft/node.hpp>

#include "convolution/crops.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

struct Crop {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Cuts out, once, the part of the complex that each sample's prediction depends on. Given these crops in place "
        "of the complex, the flow, the layers and the readout compute the same scores and gradients, at a cost that "
        "does not depend on the complex's size.");
    node.input("complex", complex_record);
    node.input("samples", samples_record);
    node.integer("hops", "How far the layers see: one for each SCoNe layer, and the larger order for an SCNN layer.")
        .range(0, 1000);
    node.output("crops", crops_record);
    node.constant();
    node.example(EXAMPLE_SAMPLES R"( "crops": {"type": "simplicial.crop", "in": ["complex", "samples"], "hops": 3}})",
                 5, 1000);
  }

  explicit Crop(const weft::Parameters& parameters) : hops(static_cast<int>(parameters.integer("hops"))) {}

  void forward(weft::In complex, weft::In samples, weft::Make crops) const {
    make_crops(crops, Complex(complex), samples_on(Complex(complex), samples), hops);
  }

  int hops;
};

}  // namespace

WEFT_NODE(Crop, "simplicial.crop");

}  // namespace simplicial
