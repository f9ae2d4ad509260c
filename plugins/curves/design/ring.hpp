// A closed polygon as the design nodes see it: coordinate arrays that can be shifted by one vertex either way.
#pragma once

#include <weft/shapes.hpp>

namespace curves {

using weft::Index;
using Values = Eigen::Map<weft::Column<float>>;

inline void declare_ring(weft::Declaration& node) {
  node.input("xy", weft::f32, {2, "points"}).about("A closed polygon. Its last point may repeat its first.");
}

inline void check_ring(weft::Shapes& shapes) {
  if (shapes.extent("points") < 3)
    throw weft::InputError(shapes.input(0).description(), " but a polygon needs 3 points");
}

/// One number for each vertex, or for the edge that leaves it.
class Cyclic {
 public:
  template <class Expression>
  Cyclic(const Expression& values, weft::Scratch scratch) : count_(values.size()), data_(scratch.take(count_ + 2)) {
    Values(data_ + 1, count_) = values;
    data_[0] = data_[count_];
    data_[count_ + 1] = data_[1];
  }

  Values previous() const { return {data_, count_}; }
  Values here() const { return {data_ + 1, count_}; }
  Values next() const { return {data_ + 2, count_}; }

 private:
  Index count_;
  float* data_;
};

struct Ring {
  Ring(weft::ConstView xy, weft::Scratch scratch)
      : count(xy.extent(1) - (xy.matrix().col(0) == xy.matrix().col(xy.extent(1) - 1) ? 1 : 0)),
        x(xy.row(0).head(count), scratch),
        y(xy.row(1).head(count), scratch),
        edge_x(x.next() - x.here(), scratch),
        edge_y(y.next() - y.here(), scratch),
        // The floor gives an edge without length the direction (0, 0).
        length((edge_x.here().square() + edge_y.here().square()).sqrt().max(1e-12F), scratch) {}

  /// Adds the gradient at the edge vectors to that at the vertices.
  void add_edge_gradients(const Cyclic& d_edge_x, const Cyclic& d_edge_y, weft::MutableView d_xy) const {
    d_xy.row(0).head(count) += d_edge_x.previous() - d_edge_x.here();
    d_xy.row(1).head(count) += d_edge_y.previous() - d_edge_y.here();
  }

  Index count;
  Cyclic x, y, edge_x, edge_y, length;
};

}  // namespace curves
