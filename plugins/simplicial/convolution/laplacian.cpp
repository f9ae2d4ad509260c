#include <weft/node.hpp>

#include "convolution/operator_node.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

struct Laplacian : OperatorNode {
  static void declare(weft::Declaration& node) {
    node.summary("Multiplies a signal by a Hodge Laplacian, without forming the matrix.");
    declare_ports(node);
    node.choice("matrix", {"L0", "L1_down", "L1_up", "L2", "L1"}, "B1 B1', B1' B1, B2 B2', B2' B2, or L1_down + L1_up.")
        .by_default("L1");
    node.example(EXAMPLE_KITE R"( "flow": {"type": "core.random", "shape": ["$n", 6, 16]},
                                  "shifted": {"type": "simplicial.laplacian", "in": ["flow", "complex"]}})");
  }

  explicit Laplacian(const weft::Parameters& parameters) {
    using enum Operator;
    const std::vector<std::vector<Operator>> sums{{laplacian0}, {down}, {up}, {laplacian2}, {down, up}};
    operators = sums[parameters.choice("matrix")];
  }
};

}  // namespace

WEFT_NODE(Laplacian, "simplicial.laplacian");

}  // namespace simplicial
