#include <weft/node.hpp>

#include "convolution/layer.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

/// Yang, Isufi and Leus, "Simplicial convolutional neural networks", 2022.
struct ScnnLayer : EdgeLayer {
  static void declare(weft::Declaration& node) {
    node.summary(
        "An SCNN layer on edges. W is [in, out, terms], and its terms are X, then the powers of L1_down on X, then "
        "those of L1_up.");
    declare_ports(node);
    node.integer("order_down", "The highest power of L1_down.").by_default(1).range(0, 64);
    node.integer("order_up", "The highest power of L1_up.").by_default(1).range(0, 64);
    declare_activation(node, "none");
    node.flag("normalize", "Divides each row of a Laplacian by the sum of its absolute values.").by_default(false);
    node.example(EXAMPLE_CROPS R"( "layer": {"type": "simplicial.scnn_layer", "in": ["flow", "crops", "batch"],
                                             "order_down": 2, "order_up": 2, "normalize": true}})",
                 5, 1000);
  }

  void shapes(weft::Shapes& shapes) {
    const Index in = in_channels(shapes);
    const Index out = shapes.integer("channels");
    Filter filter(in, out, activation_of(shapes), shapes.flag("normalize"));
    const int features = filter.input(1);
    filter.add_term(features);
    filter.add_powers(Operator::down, features, shapes.integer("order_down"));
    filter.add_powers(Operator::up, features, shapes.integer("order_up"));
    const Index terms = filter.term_count();
    plan(shapes, std::move(filter), false);
    const double bound = 1.414 * std::sqrt(6 / static_cast<double>((in + out) * terms));
    shapes.weight("W", {in, out, terms}, weft::Init::uniform(bound));
  }
};

}  // namespace

WEFT_NODE(ScnnLayer, "simplicial.scnn_layer");

}  // namespace simplicial
