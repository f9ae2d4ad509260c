#include "propagating_node.hpp"

#include <weft/support/transpose.hpp>

#include "../interdependence.hpp"

namespace structure {
namespace {

namespace simd = weft::simd;

int axis_of(const weft::Parameters& parameters) {
  return parameters.choice<Along>("along") == Along::instances ? 0 : 1;
}

/// From [rows, columns, length] to [columns, rows, length].
template <bool add>
void swap_axes(const float* from, Index rows, Index columns, Index length, float* to) {
  if (length == 1) return simd::transpose<add>(from, columns, rows, columns, to, rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column, from += length) {
      float* target = to + (column * rows + row) * length;
      simd::for_each(length, [=](Index at, auto count) {
        const simd::Lanes values = simd::load(from + at, count);
        add ? simd::add_to(target + at, values, count) : simd::store(target + at, values, count);
      });
    }
  }
}

}  // namespace

void PropagatingNode::declare_common(weft::Declaration& node, bool self_by_default) {
  node.flag("self_dependence", "Links each position to itself, in the variants that count hops.")
      .by_default(self_by_default);
  node.number("self_scaling", "The weight of that link.").by_default(1).range(0, 1e6);
  node.output("y", weft::f32).about("Of the shape of x.");
  declare_interdependence(node, "instances");
}

double PropagatingNode::self_weight(const weft::Parameters& parameters) {
  return parameters.flag("self_dependence") ? parameters.number("self_scaling") : 0;
}

Index PropagatingNode::positions(const weft::Shapes& shapes) {
  const weft::In x = shapes.input(0);
  const int axis = axis_of(shapes);
  if (x.rank() <= axis || x.size() == 0)
    throw weft::InputError(x.description(), ", which has no ", shapes.text("along"));
  if (x.extent(axis) > INT32_MAX) throw weft::InputError(x.description(), ": more than ", INT32_MAX, " positions");
  return x.extent(axis);
}

void PropagatingNode::plan(weft::Shapes& shapes, std::unique_ptr<Propagation> propagation) {
  const weft::In x = shapes.input(0);
  axis_ = axis_of(shapes);
  propagation_ = std::move(propagation);
  if (axis_ == 1) {
    shapes.split(0, 0);
    shapes.grain(std::max<Index>(1, simd::width / x.product(2, x.rank())));
  }
  shapes.output(0, weft::f32, x.shape(), 0);
  shapes.cost(propagation_->nanoseconds(x.size() / propagation_->size()) + 0.1 * static_cast<double>(x.size()));
  declare_matrix(shapes, [&] { return propagation_->matrix(shapes); });
}

/// Positions go first and all else side by side, so that a step works on whole vectors.
template <bool adjoint>
void PropagatingNode::apply(const weft::Call& call, weft::ConstView from, float* to) const {
  const Index items = from.product(0, axis_), count = propagation_->size();
  const Index length = from.product(axis_ + 1, from.rank());
  const float* source = from.data();
  if (items > 1) {
    float* swapped = call.scratch().take(from.size());
    swap_axes<false>(source, items, count, length, swapped);
    source = swapped;
  }
  float* result = items == 1 && !adjoint ? to : call.scratch().take(from.size());
  propagation_->apply(call, adjoint, source, result, items * length);
  if (items > 1) {
    swap_axes<adjoint>(result, count, items, length, to);
  } else if (adjoint) {
    std::transform(result, result + from.size(), to, to, std::plus());
  }
}

void PropagatingNode::forward(const weft::Call& call, weft::In x, weft::Out y) const {
  apply<false>(call, x, y.data());
}

void PropagatingNode::backward(const weft::Call& call, weft::InGrad d_y, weft::OutGrad d_x) const {
  if (d_y && d_x) apply<true>(call, d_y, d_x.data());
}

}  // namespace structure
