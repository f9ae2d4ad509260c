// A sparse matrix by compressed rows, and the record that holds one.
#pragma once

#include <weft/shapes.hpp>

namespace weft {

/// Row r has the entries [starts[r], starts[r + 1]). Its values carry no gradient.
struct SparseRows {
  static constexpr const char* record = "core.sparse";
  static constexpr int values_field = 3;

  /// Reads the record. In a shape rule, `values` is empty unless it is constant.
  static SparseRows of(ConstView value) {
    const ConstView values = value.field(values_field);
    return {value.field(0).scalar<std::int32_t>(), value.field(1).span<std::int32_t>(),
            value.field(2).span<std::int32_t>(), values.is_constant() ? values.span() : std::span<const float>()};
  }

  Index rows() const { return std::ssize(starts) - 1; }

  void make(Make out) const {
    out.copy_field("width", std::array{width});
    out.copy_field("starts", starts);
    out.copy_field("columns", columns);
    out.copy_field("values", values);
  }

  /// Declares an output with this pattern. Its last field, "values", is left to the caller.
  void declare_pattern(Shapes& shapes, int port) const {
    shapes.constant_field(port, "width", std::array{width});
    shapes.constant_field(port, "starts", starts);
    shapes.constant_field(port, "columns", columns);
  }

  std::int32_t width = 0;
  std::span<const std::int32_t> starts, columns;
  std::span<const float> values;
};

/// Owns a sparse matrix while it is built, row by row.
struct SparseBuilder {
  void add(Index column, double value) {
    columns.push_back(static_cast<std::int32_t>(column));
    values.push_back(static_cast<float>(value));
  }
  void end_row() { starts.push_back(static_cast<std::int32_t>(columns.size())); }
  SparseRows rows() const { return {width, starts, columns, values}; }

  std::int32_t width = 0;
  std::vector<std::int32_t> starts{0}, columns;
  std::vector<float> values;
};

}  // namespace weft
