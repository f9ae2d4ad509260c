#include <weft/node.hpp>
#include <weft/support/transpose.hpp>

namespace {

using weft::Index;

/// A permutation of axes as loops: those that stay neighbours are merged, and those of length 1 left out.
struct Permutation {
  struct Loop {
    Index count, from_stride, to_stride;
  };

  /// Axis i of the result is axis order[i] of `source`.
  Permutation(weft::ConstView source, std::span<const int> order) {
    Index to_stride = source.size();
    for (const int axis : order) {
      const Index count = source.extent(axis), from_stride = source.product(axis + 1, source.rank());
      if (count == 1) continue;
      to_stride /= std::max<Index>(count, 1);
      if (depth > 0 && loops[depth - 1].from_stride == count * from_stride) {
        loops[depth - 1] = {loops[depth - 1].count * count, from_stride, to_stride};
      } else {
        loops[depth++] = {count, from_stride, to_stride};
      }
    }
    if (depth == 0) loops[depth++] = {1, 1, 1};
    // The two innermost loops become those along which the source and the result are contiguous.
    std::partition(loops.begin(), loops.begin() + depth - 1, [](const Loop& loop) { return loop.from_stride != 1; });
  }

  template <bool add>
  void run(const float* from, float* to, int level = 0) const {
    const Loop& loop = loops[level];
    const Loop& last = loops[depth - 1];
    if (level == depth - 1) {
      for (Index at = 0; at < loop.count; ++at) to[at] = add ? to[at] + from[at] : from[at];
    } else if (level == depth - 2 && loop.from_stride == 1) {
      weft::simd::transpose<add>(from, last.from_stride, last.count, loop.count, to, loop.to_stride);
    } else {
      for (Index at = 0; at < loop.count; ++at) {
        run<add>(from + at * loop.from_stride, to + at * loop.to_stride, level + 1);
      }
    }
  }

  std::array<Loop, WEFT_MAX_RANK> loops{};
  int depth = 0;
};

struct Transpose {
  static void declare(weft::Declaration& node) {
    node.summary("Puts the axes in another order.");
    node.input("x", weft::f32);
    node.numbers("order", "Axis i of the result is axis order[i] of x. By default the last two change places.")
        .optional()
        .range(0, WEFT_MAX_RANK - 1);
    node.output("y", weft::f32);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3, 8, 8]},
                     "channels_last": {"type": "core.transpose", "in": "x", "order": [0, 2, 3, 1]}})");
  }

  void shapes(weft::Shapes& shapes) {
    const weft::In x = shapes.input(0);
    std::vector<double> wanted;
    for (int axis = 0; axis < x.rank(); ++axis) wanted.push_back(axis);
    if (shapes.has("order")) {
      if (!std::ranges::is_permutation(wanted, shapes.numbers("order"))) {
        throw weft::ParameterError("order", "must name each of the ", x.rank(), " axes once: ", x.description());
      }
      wanted = shapes.numbers("order");
    } else if (x.rank() >= 2) {
      std::swap(wanted[x.rank() - 2], wanted[x.rank() - 1]);
    }
    order.assign(wanted.begin(), wanted.end());
    inverse.resize(order.size());
    weft::Shape shape;
    for (const int axis : order) {
      inverse[axis] = shape.rank();
      shape.push_back(x.extent(axis));
    }
    const int item_axis = shapes.split_elementwise();
    shapes.output(0, weft::f32, shape, item_axis < 0 ? -1 : inverse[item_axis]);
  }

  void forward(weft::In x, weft::Out y) const { Permutation(x, order).run<false>(x.data(), y.data()); }

  void backward(weft::InGrad d_y, weft::OutGrad d_x) const {
    Permutation(d_y, inverse).run<true>(d_y.data(), d_x.data());
  }

  std::vector<int> order, inverse;
};

}  // namespace

WEFT_NODE(Transpose, "core.transpose");
