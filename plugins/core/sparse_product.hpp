// The product of sparse rows and a dense matrix, and its gradient.
#pragma once

#include <weft/support/blocks.hpp>
#include <weft/support/sparse_rows.hpp>

namespace core {

/// Wide blocks need few passes over the entries.
inline constexpr int sparse_vectors = 8;

/// y = start + x[first : first + rows] * matrix
inline void multiply_sparse(const weft::SparseRows x, weft::Index first, weft::Index rows, const float* matrix,
                            weft::Index columns, const float* start, float* y) {
  weft::simd::for_each_block<sparse_vectors>(columns, [=]<class Block>(weft::Index column, weft::Index tail) {
    for (weft::Index row = 0; row < rows; ++row) {
      Block sum = Block::at(start + column, tail);
      for (weft::Index entry = x.starts[first + row]; entry < x.starts[first + row + 1]; ++entry) {
        sum.add(Block::at(matrix + x.columns[entry] * columns + column, tail), x.values[entry]);
      }
      sum.store_to(y + row * columns + column, tail);
    }
  });
}

/// d_matrix += x[first : first + rows]' * d_y
inline void multiply_sparse_transposed(const weft::SparseRows x, weft::Index first, weft::Index rows, const float* d_y,
                                       weft::Index columns, float* d_matrix) {
  weft::simd::for_each_block<sparse_vectors>(columns, [=]<class Block>(weft::Index column, weft::Index tail) {
    for (weft::Index row = 0; row < rows; ++row) {
      const Block gradient = Block::at(d_y + row * columns + column, tail);
      for (weft::Index entry = x.starts[first + row], end = x.starts[first + row + 1]; entry < end; ++entry) {
        float* target = d_matrix + x.columns[entry] * columns + column;
        Block sum = Block::at(target, tail);
        sum.add(gradient, x.values[entry]);
        sum.store_to(target, tail);
      }
    }
  });
}

}  // namespace core
