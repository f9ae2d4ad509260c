#include <weft/node.hpp>

#include "convolution/operator_node.hpp"
#include "examples.hpp"

namespace simplicial {
namespace {

struct Boundary : OperatorNode {
  static void declare(weft::Declaration& node) {
    node.summary("The boundary operator: B1 takes edges to vertices, and B2 triangles to edges.");
    declare_ports(node);
    node.integer("rank", "1 for B1, 2 for B2.").by_default(1).range(1, 2);
    node.flag("transpose", "The coboundary instead: the gradient B1' or the curl B2'.").by_default(false);
    node.example(EXAMPLE_KITE R"( "flow": {"type": "core.random", "shape": ["$n", 6, 16]},
                                  "inflow": {"type": "simplicial.boundary", "in": ["flow", "complex"]}})");
  }

  explicit Boundary(const weft::Parameters& parameters) {
    const Operator boundary = parameters.integer("rank") == 1 ? Operator::boundary1 : Operator::boundary2;
    operators = {parameters.flag("transpose") ? transposed(boundary) : boundary};
  }
};

}  // namespace

WEFT_NODE(Boundary, "simplicial.boundary");

}  // namespace simplicial
