#include <weft/lanes.hpp>
#include <weft/node.hpp>

namespace {

using weft::Index;
namespace simd = weft::simd;

template <bool add>
void copy_rows(const float* from, Index from_stride, float* to, Index to_stride, Index rows, Index length) {
  for (Index row = 0; row < rows; ++row, from += from_stride, to += to_stride) {
    simd::for_each(length, [=](Index at, auto count) {
      const simd::Lanes values = simd::load(from + at, count);
      add ? simd::add_to(to + at, values, count) : simd::store(to + at, values, count);
    });
  }
}

struct Concatenate {
  static void declare(weft::Declaration& node) {
    node.summary("Joins tensors along one axis. Their other extents must agree.");
    node.input("parts", weft::f32).variadic();
    node.integer("axis", "A negative axis counts from the end.")
        .by_default(-1)
        .range(-WEFT_MAX_RANK, WEFT_MAX_RANK - 1);
    node.output("joined", weft::f32);
    node.example(
        R"({"a": {"type": "core.random", "shape": ["$n", 16]}, "b": {"type": "core.random", "shape": ["$n", 7]},
                     "joined": {"type": "core.concatenate", "in": ["a", "b"]}})");
  }

  void shapes(weft::Shapes& shapes) {
    const weft::In first = shapes.input(0);
    axis = static_cast<int>(shapes.integer("axis"));
    if (axis < -first.rank() || axis >= first.rank()) {
      throw weft::ParameterError("axis", "there is no axis ", axis, ": ", first.description());
    }
    if (axis < 0) axis += first.rank();
    const int item_axis = std::max(first.item_axis(), 0);
    weft::Shape shape = first.shape();
    shape[axis] = 0;
    for (Index index = 0; index < shapes.input_count(); ++index) {
      const weft::In part = shapes.input(index);
      weft::Shape others = part.shape();
      if (part.rank() == first.rank()) others[axis] = shape[axis];
      if (others != shape) throw weft::InputError(first.description(), " but ", part.description());
      shape[axis] += part.extent(axis);
      if (item_axis != axis) shapes.split(index, item_axis);
    }
    shapes.output(0, weft::f32, shape, item_axis);
  }

  void forward(const weft::Call& call, weft::Out joined) const {
    const Index stride = joined.product(axis, joined.rank());
    for (Index index = 0, at = 0; index < call.input_count(); ++index) {
      const auto part = call.get<weft::In>(index);
      const Index length = part.product(axis, part.rank());
      copy_rows<false>(part.data(), length, joined.data() + at, stride, part.product(0, axis), length);
      at += length;
    }
  }

  void backward(const weft::Call& call, weft::InGrad d_joined) const {
    const Index stride = d_joined.product(axis, d_joined.rank());
    for (Index index = 0, at = 0; index < call.input_count(); ++index) {
      const Index length = call.get<weft::In>(index).product(axis, d_joined.rank());
      if (const auto d_part = call.get<weft::OutGrad>(index)) {
        copy_rows<true>(d_joined.data() + at, stride, d_part.data(), length, d_part.product(0, axis), length);
      }
      at += length;
    }
  }

  int axis = 0;
};

}  // namespace

WEFT_NODE(Concatenate, "core.concatenate");
