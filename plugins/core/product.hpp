// The matrix product behind core.linear. Rows and columns are addressed through tables, so one kernel serves dense
// matrices, their transposes and overlapping patches, and no patch is ever copied out.
#pragma once

#include <weft/shape.hpp>

namespace core {

/// Where the indices of one axis lie in memory: index i is at (i / period) * stride + table[i % period], the period
/// being the table's length. Without a table it is at i * stride.
struct Places {
  weft::Index stride = 0;
  std::span<const std::int32_t> table;

  void list(weft::Index first, weft::Index count, weft::Index* offsets) const;
};

/// result[row, column] = start + the sum over `inner` of left[row, inner] * right[inner, column]
struct Product {
  const float* left;
  Places left_rows, left_inner;
  const float* right;
  Places right_inner;
  float* result;
  Places result_rows;
  weft::Index inner, columns;
  /// The row that every sum starts from; null adds to what the result holds.
  const float* start = nullptr;
  /// Rows of the result share elements, so each is added to only after the one before.
  bool overlapping = false;

  void compute(weft::Index first_row, weft::Index end_row) const;
};

/// The rough time of one row of a product.
double row_nanoseconds(weft::Index inner, weft::Index columns);

}  // namespace core
