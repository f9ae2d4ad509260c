#include <weft/node.hpp>

#include "design/ring.hpp"

namespace {

struct Area {
  static void declare(weft::Declaration& node) {
    node.summary("The area of a polygon, positive if it is counter-clockwise.");
    curves::declare_ring(node);
    node.output("area", weft::f32, weft::scalar);
    node.example(R"({"t": {"type": "core.linspace", "count": "$n", "from": 0.03, "to": 0.87},
                     "circle": {"type": "curves.circle", "in": "t"}, "area": {"type": "curves.area", "in": "circle"}})");
  }

  static void shapes(weft::Shapes& shapes) { curves::check_ring(shapes); }

  static void forward(const weft::Call& call, weft::In xy, weft::Out area) {
    const curves::Ring ring(xy, call.scratch());
    area.scalar() = ((ring.x.here() - xy.data()[0]) * (ring.y.next() - ring.y.previous())).sum() / 2;
  }

  static void backward(const weft::Call& call, weft::In xy, weft::InGrad d_area, weft::OutGrad d_xy) {
    const curves::Ring ring(xy, call.scratch());
    d_xy.row(0).head(ring.count) += d_area.scalar() / 2 * (ring.y.next() - ring.y.previous());
    d_xy.row(1).head(ring.count) -= d_area.scalar() / 2 * (ring.x.next() - ring.x.previous());
  }
};

}  // namespace

WEFT_NODE(Area, "curves.area");
