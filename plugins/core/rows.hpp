// Nodes that act on the last axis of a tensor see it as rows.
#pragma once

#include <weft/shapes.hpp>
#include <weft/support/blocks.hpp>

namespace core {

/// Lets the engine shard input 0 along its items, unless they run along the last axis. Returns that axis, or -1.
inline int split_rows(weft::Shapes& shapes) {
  const weft::In x = shapes.input(0);
  if (x.rank() == 0 || x.extent(-1) == 0) throw weft::InputError(x.description(), " but needs an axis of features");
  if (x.rank() == 1) return -1;
  const int axis = x.item_axis() > 0 && x.item_axis() < x.rank() - 1 ? x.item_axis() : 0;
  shapes.split(0, axis);
  return axis;
}

/// Adds all rows to `sums`.
inline void add_rows(const float* values, weft::Index rows, weft::Index columns, float* sums) {
  weft::simd::for_each_block(columns, [=]<class Block>(weft::Index column, weft::Index tail) {
    Block sum = Block::filled(0);
    for (weft::Index row = 0; row < rows; ++row) sum.add(Block::at(values + row * columns + column, tail));
    sum.add_into(sums + column, tail);
  });
}

}  // namespace core
