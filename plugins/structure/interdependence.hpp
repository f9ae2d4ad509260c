// What the grid, chain and graph nodes have in common, so that one can take another's place.
#pragma once

#include <weft/support/sparse_rows.hpp>
#include <weft/support/strings.hpp>

#include "normalization.hpp"

namespace structure {

enum class Along { attributes, instances };

/// Declares the parameters, and the output "matrix", which must be the node's second.
inline void declare_interdependence(weft::Declaration& node, const char* default_along) {
  node.choice("along", {"attributes", "instances"},
              "Whether the structure relates the columns of each row (y = x A) or the rows (y = A' x).")
      .by_default(default_along);
  declare_normalization(node);
  node.flag("matrix", "Also builds A, which the node itself never needs, for the output \"matrix\".").by_default(false);
  node.output("matrix", weft::SparseRows::record).about("A, for structure.write_matrix; empty unless asked for.");
}

inline constexpr double matrix_entry_limit = 5e7;

inline void check_matrix_entries(double entries) {
  if (entries <= matrix_entry_limit) return;
  throw weft::ParameterError("matrix", "it would have about ", weft::rounded_number(entries), " entries (",
                             weft::byte_size(8 * entries), "); the limit is ",
                             weft::rounded_number(matrix_entry_limit));
}

template <class Build>
void declare_matrix(weft::Shapes& shapes, const Build& build) {
  const weft::SparseBuilder matrix = shapes.flag("matrix") ? build() : weft::SparseBuilder();
  matrix.rows().declare_pattern(shapes, 1);
  shapes.constant_field(1, "values", matrix.values);
}

}  // namespace structure
