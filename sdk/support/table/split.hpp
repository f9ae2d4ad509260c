// Text into rows of cells.
#pragma once

#include "weft/support/table.hpp"

namespace weft::table {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

struct Grid {
  const char* text;
  std::vector<Table::Cell> cells;
  std::vector<Table::Row> rows;  ///< With one more at the end, which closes the last row.
  std::string_view last_leading_comment;
  std::size_t last_leading_comment_line = 0;
  std::size_t unclosed_quote_line = 0;  ///< The rows end before this line, unless it is 0.
  bool has_quotes = false;

  std::size_t size() const { return rows.size() - 1; }
  std::size_t width(std::size_t row) const { return rows[row + 1].first_cell - rows[row].first_cell; }
  std::vector<std::string_view> row(std::size_t index) const;
};

struct SplitOptions {
  char separator;
  bool ragged = false;  ///< Drops the empty cells at the end of each row.
  bool keep_empty_rows = false;
  std::size_t most_rows = SIZE_MAX;
};

/// Skips comments and empty rows. Quoted cells are unescaped in place, so the grid points into `text`.
Grid split(std::string& text, const SplitOptions& options);

}  // namespace weft::table
