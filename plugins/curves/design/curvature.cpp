#include <weft/node.hpp>

#include "design/ring.hpp"

namespace {

using curves::Cyclic;

/// At a vertex between the edges a and b that turns by the angle w, the curvature is 2 tan(w / 2) over the mean of the
/// two lengths. It grows without bound towards a cusp, so an optimiser cannot hide a turn in one.
struct Turns {
  Turns(const curves::Ring& ring, weft::Scratch scratch)
      : unit_x(ring.edge_x.here() / ring.length.here(), scratch),
        unit_y(ring.edge_y.here() / ring.length.here(), scratch),
        span((ring.length.previous() + ring.length.here()) / 2, scratch),
        tangent((unit_x.previous() * unit_y.here() - unit_y.previous() * unit_x.here()) /
                    (1 + unit_x.previous() * unit_x.here() + unit_y.previous() * unit_y.here()).max(1e-6F),
                scratch),
        curvature(2 * tangent.here() / span.here(), scratch) {}

  Cyclic unit_x, unit_y, span, tangent, curvature;
};

struct Curvature {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The curvature at each vertex of a polygon, and its bending energy. A circle of radius r has 1 / r and 2 pi / "
        "r.");
    curves::declare_ring(node);
    node.output("bending", weft::f32, weft::scalar).about("The integral of the squared curvature along the outline.");
    node.output("curvature", weft::f32, {"points"}).about("Positive where the outline turns left.");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n", "from": 0.03, "to": 0.87},
                     "circle": {"type": "curves.circle", "in": "t"}, "curvature": {"type": "curves.curvature", "in": "circle"}})");
  }

  static void shapes(weft::Shapes& shapes) { curves::check_ring(shapes); }

  static void forward(const weft::Call& call, weft::In xy, weft::Out bending, weft::Out curvature) {
    const curves::Ring ring(xy, call.scratch());
    const Turns turns(ring, call.scratch());
    bending.scalar() = (turns.curvature.here().square() * turns.span.here()).sum();
    curvature.array().tail(1) = turns.curvature.here()[0];
    curvature.array().head(ring.count) = turns.curvature.here();
  }

  static void backward(const weft::Call& call, weft::In xy, weft::InGrad d_bending, weft::InGrad d_curvature,
                       weft::OutGrad d_xy) {
    const weft::Scratch scratch = call.scratch();
    const curves::Ring ring(xy, scratch);
    const Turns turns(ring, scratch);
    const float d_energy = d_bending ? d_bending.scalar() : 0;
    const auto curvature = turns.curvature.here(), span = turns.span.here();
    curves::Values d_total(scratch.take(ring.count), ring.count);
    d_total = 2 * d_energy * curvature * span;
    if (d_curvature) d_total += d_curvature.array().head(ring.count);
    if (d_curvature && ring.count < xy.extent(1)) d_total[0] += d_curvature.array()[ring.count];
    const Cyclic d_turn(d_total * (1 + turns.tangent.here().square()) / span, scratch);
    const Cyclic d_span(d_energy * curvature.square() - d_total * curvature / span, scratch);
    const auto across = (d_turn.here() - d_turn.next()) / ring.length.here();
    const auto along = (d_span.here() + d_span.next()) / 2;
    ring.add_edge_gradients({along * turns.unit_x.here() - across * turns.unit_y.here(), scratch},
                            {along * turns.unit_y.here() + across * turns.unit_x.here(), scratch}, d_xy);
  }
};

}  // namespace

WEFT_NODE(Curvature, "curves.curvature");
