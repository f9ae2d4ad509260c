#include <weft/node.hpp>

#include "layers/coupling.hpp"

namespace {

struct CouplingLayer : curves::Coupling {
  static void declare(weft::Declaration& node) {
    node.summary(
        "In a trained rotated frame, keeps x and maps y to y exp(s(x)) + t(x), with splines s and t; in 3D, z "
        "likewise. "
        "It is one-to-one and keeps the orientation for all weights.");
    node.input("points", weft::f32, {"dimensions", "count"}).about("2 or 3 rows of coordinates.");
    Coupling::declare(node);
    node.output("points", weft::f32, {"dimensions", "count"});
    node.independent_along("count");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "circle": {"type": "curves.circle", "in": "t"},
                     "layer": {"type": "curves.coupling_layer", "in": "circle", "spline": "cubic", "knots": 8, "spread": 0.2}})");
  }

  using Coupling::Coupling;

  void shapes(weft::Shapes& shapes) {
    Coupling::shapes(shapes);
    shapes.grain(480);
  }

  void forward(const weft::Call& call, weft::In in, weft::Weight, weft::Weight splines, weft::Prepared rotation,
               weft::Out out) const {
    apply({.points = in.extent(1),
           .rotation = rotation.data(),
           .splines = splines.data(),
           .in = in.data(),
           .out = out.data()},
          call.scratch());
  }

  void backward(const weft::Call& call, weft::In in, weft::Weight, weft::Weight splines, weft::Prepared rotation,
                weft::InGrad d_out, weft::OutGrad d_in, weft::WeightGrad, weft::WeightGrad d_splines,
                weft::PreparedGrad d_rotation) const {
    differentiate({.points = in.extent(1),
                   .rotation = rotation.data(),
                   .splines = splines.data(),
                   .in = in.data(),
                   .d_out = d_out.data(),
                   .d_in = d_in ? d_in.data() : nullptr,
                   .d_rotation = d_rotation ? d_rotation.data() : nullptr,
                   .d_splines = d_splines ? d_splines.data() : nullptr},
                  call.scratch());
  }
};

}  // namespace

WEFT_NODE(CouplingLayer, "curves.coupling_layer");
