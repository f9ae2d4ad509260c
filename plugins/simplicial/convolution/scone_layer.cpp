#include <weft/node.hpp>

#include "convolution/layer.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

/// Roddenberry, Glaze and Segarra, "Principled simplicial neural networks for trajectory prediction", 2021.
struct SconeLayer : EdgeLayer {
  static void declare(weft::Declaration& node) {
    node.summary("A SCoNe layer on edges: act(L1_down X W0 + X W1 + L1_up X W2).");
    declare_ports(node);
    declare_activation(node, "tanh");
    declare_deviation(node);
    node.example(EXAMPLE_CROPS R"( "layers": {"type": "simplicial.scone_layer", "in": ["flow", "crops", "batch"],
                                              "repeat": 2, "channels": 7}})",
                 5, 1000);
  }

  void shapes(weft::Shapes& shapes) {
    const weft::Shape matrix{in_channels(shapes), shapes.integer("channels")};
    Filter filter(matrix[0], matrix[1], activation_of(shapes), false);
    const int features = filter.input(1);
    filter.add_powers(Operator::down, features, 1);
    filter.add_term(features);
    filter.add_powers(Operator::up, features, 1);
    plan(shapes, std::move(filter), true);
    for (const char* name : {"W0", "W1", "W2"}) shapes.weight(name, matrix, starting_weights(shapes));
  }
};

}  // namespace

WEFT_NODE(SconeLayer, "simplicial.scone_layer");

}  // namespace simplicial
