// The matrix product behind core.linear. Rows and columns are addressed through tables, so one kernel serves dense
// matrices, their transposes and overlapping patches, and no patch is ever copied out.
#pragma once

#include <weft/call.hpp>

namespace core {

/// Where the indices of one axis lie in memory: index i is at (i / period) * stride + table[i % period], the period
/// being the table's length. Without a table it is at i * stride.
struct Places {
  weft::Index stride = 1;
  std::span<const std::int32_t> table;

  void list(weft::Index first, weft::Index count, weft::Index* offsets) const;
};

/// result[row, column] = start[column] + the sum over `inner` of left[row, inner] * right[inner, column]
struct Product {
  weft::Index rows, inner, columns;

  const float* left;
  Places left_rows, left_inner;
  /// Its columns are contiguous and `right_lines` places its rows; or, if `right_transposed`, the other way round.
  const float* right;
  Places right_lines;
  bool right_transposed = false;
  /// Null adds to what the result holds.
  const float* start = nullptr;
  float* result;
  Places result_rows;
  /// The result's rows, which lie in ascending order, may share elements.
  bool overlapping = false;

  /// On several threads if it is large and the call is not one shard of many.
  void compute(const weft::Call& call) const;
};

/// The rough time of one row of a product.
double row_nanoseconds(weft::Index inner, weft::Index columns);

}  // namespace core
