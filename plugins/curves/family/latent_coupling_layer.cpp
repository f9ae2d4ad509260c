#include <weft/node.hpp>

#include "layers/coupling.hpp"

namespace {

using weft::Index;
using Row = Eigen::Map<weft::Column<float>>;

struct LatentCouplingLayer : curves::Coupling {
  static void declare(weft::Declaration& node) {
    node.summary(
        "curves.coupling_layer for a family of shapes: its splines are a trained affine function of each shape's code. "
        "It is one-to-one for all weights and all codes.");
    node.input("points", weft::f32, {"shapes", "dimensions", "count"});
    node.input("codes", weft::f32, {"shapes", "size"});
    Coupling::declare(node);
    node.output("points", weft::f32, {"shapes", "dimensions", "count"});
    node.independent_along("shapes");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}, "circle": {"type": "curves.circle", "in": "t"},
                     "codes": {"type": "core.random", "shape": [3, 4]}, "copies": {"type": "curves.copies", "in": ["circle", "codes"]},
                     "layer": {"type": "curves.latent_coupling_layer", "in": ["copies", "codes"], "spline": "cubic",
                               "knots": 8, "spread": 0.2}})");
  }

  using Coupling::Coupling;

  void shapes(weft::Shapes& shapes) {
    Coupling::shapes(shapes);
    shapes.weight("basis", {shapes.extent("size"), spline_values()}, weft::Init::uniform(shapes.number("spread")));
  }

  static void blend(weft::Weight splines, weft::Weight basis, weft::In codes, Index shape, Row values) {
    values = splines.array();
    for (Index k = 0; k < codes.extent(1); ++k) values += codes.row(shape)[k] * basis.row(k);
  }

  void forward(const weft::Call& call, weft::In in, weft::In codes, weft::Weight, weft::Weight splines,
               weft::Weight basis, weft::Prepared rotation, weft::Out out) const {
    const Row values(call.scratch().take(spline_values()), spline_values());
    for (Index shape = 0; shape < in.extent(0); ++shape) {
      blend(splines, basis, codes, shape, values);
      apply({.points = in.extent(2),
             .rotation = rotation.data(),
             .splines = values.data(),
             .in = in.row(shape).data(),
             .out = out.row(shape).data()},
            call.scratch());
    }
  }

  void backward(const weft::Call& call, weft::In in, weft::In codes, weft::Weight, weft::Weight splines,
                weft::Weight basis, weft::Prepared rotation, weft::InGrad d_out, weft::OutGrad d_in,
                weft::OutGrad d_codes, weft::WeightGrad, weft::WeightGrad d_splines, weft::WeightGrad d_basis,
                weft::PreparedGrad d_rotation) const {
    const Row values(call.scratch().take(spline_values()), spline_values());
    Row d_values(call.scratch().take(spline_values()), spline_values());
    for (Index shape = 0; shape < in.extent(0); ++shape) {
      blend(splines, basis, codes, shape, values);
      d_values.setZero();
      differentiate({.points = in.extent(2),
                     .rotation = rotation.data(),
                     .splines = values.data(),
                     .in = in.row(shape).data(),
                     .d_out = d_out.row(shape).data(),
                     .d_in = d_in ? d_in.row(shape).data() : nullptr,
                     .d_rotation = d_rotation ? d_rotation.data() : nullptr,
                     .d_splines = d_values.data()},
                    call.scratch());
      if (d_splines) d_splines.array() += d_values;
      for (Index k = 0; k < codes.extent(1); ++k) {
        if (d_basis) d_basis.row(k) += codes.row(shape)[k] * d_values;
        if (d_codes) d_codes.row(shape)[k] += (basis.row(k) * d_values).sum();
      }
    }
  }
};

}  // namespace

WEFT_NODE(LatentCouplingLayer, "curves.latent_coupling_layer");
