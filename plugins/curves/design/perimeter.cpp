#include <weft/node.hpp>

#include "design/ring.hpp"

namespace {

struct Perimeter {
  static void declare(weft::Declaration& node) {
    node.summary("The length of a polygon's outline.");
    curves::declare_ring(node);
    node.output("perimeter", weft::f32, weft::scalar);
    node.example(R"({"t": {"type": "core.linspace", "count": "$n", "from": 0.03, "to": 0.87},
                     "circle": {"type": "curves.circle", "in": "t"}, "perimeter": {"type": "curves.perimeter", "in": "circle"}})");
  }

  static void shapes(weft::Shapes& shapes) { curves::check_ring(shapes); }

  static void forward(const weft::Call& call, weft::In xy, weft::Out perimeter) {
    perimeter.scalar() = curves::Ring(xy, call.scratch()).length.here().sum();
  }

  static void backward(const weft::Call& call, weft::In xy, weft::InGrad d_perimeter, weft::OutGrad d_xy) {
    const curves::Ring ring(xy, call.scratch());
    const auto share = d_perimeter.scalar() / ring.length.here();
    ring.add_edge_gradients({share * ring.edge_x.here(), call.scratch()}, {share * ring.edge_y.here(), call.scratch()},
                            d_xy);
  }
};

}  // namespace

WEFT_NODE(Perimeter, "curves.perimeter");
