// The one reader of text tables: points, tracks, edge lists, walks, labels and series. docs/files.md has the rules.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct TableOptions {
  /// Every column name and alias that the caller knows. They mark the header where the cells below are words too.
  std::vector<std::string> names;
  /// Rows may differ in length, as walks do. Otherwise a row of another length is an error.
  bool ragged = false;
  /// An empty line is a row without cells, for files in which line i describes item i.
  bool keep_empty_rows = false;
  /// The text comes from a program: commas separate the cells and the first row is the header.
  bool plain_csv = false;
};

/// Cells separated by commas, semicolons, tabs, bars or blanks, without titles, comments, header and empty rows.
/// Every error is an InputError that begins "name:line: ".
class Table {
 public:
  Table(std::string bytes, std::string name, const TableOptions& options = {});

  const std::string& name() const { return name_; }
  std::size_t rows() const { return rows_.size() - 1; }
  /// The length of the longest row.
  std::size_t columns() const { return columns_; }
  std::size_t width(std::size_t row) const {
    return std::min<std::size_t>(columns_, rows_[row + 1].first_cell - rows_[row].first_cell);
  }

  /// The column names as written; empty without a header.
  const std::vector<std::string>& header() const { return header_; }

  /// The column called by the first of these aliases that the header has. Letter case, punctuation and a unit in
  /// brackets do not count: "Lat. (deg)" is "lat".
  std::optional<std::size_t> find(const std::vector<std::string>& aliases) const;

  /// As find, but a table without a header gives `position`. Throws, listing the header, when there is no such column.
  std::size_t column(const std::vector<std::string>& aliases, std::optional<std::size_t> position = {}) const;

  /// Without quotes and outer blanks; empty past the end of the row. Lives until the table is moved or destroyed.
  std::string_view text(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return {};
    const Cell cell = cells_[rows_[row].first_cell + column];
    return {bytes_.data() + cell.start, cell.size};
  }

  /// Whether the cell is empty or says NA, N/A, NaN, null or the like.
  bool is_missing(std::size_t row, std::size_t column) const;

  /// A finite number, or nothing. Reads decimal commas and digit groups as the rest of the table shows them.
  std::optional<double> try_number(std::size_t row, std::size_t column) const;
  double number(std::size_t row, std::size_t column) const;
  /// Also takes "7.0" and "7e0".
  std::int64_t integer(std::size_t row, std::size_t column) const;
  std::vector<double> numbers(std::size_t column) const;

  /// Seconds since 1970 UTC, or NaN for a missing cell; a column of plain numbers comes as it is. The column as a whole
  /// settles whether 01/02/2024 has the day first; if it does not, that is an error.
  std::vector<double> times(std::size_t column) const;

  /// The row's line in the file, from 1.
  std::size_t line(std::size_t row) const { return rows_[row].line; }
  /// "name:line: ", to begin a message about the row.
  std::string where(std::size_t row) const;

  struct Cell {
    std::uint32_t start, size;
  };
  struct Row {
    std::uint32_t first_cell, line;
  };

 private:
  void check_widths(std::size_t expected);
  void refuse_doubtful_header(const std::string& known_name) const;
  void drop_total_row();
  void find_decimal_marks();
  char decimal_mark(std::size_t column) const;
  [[noreturn]] void refuse(std::size_t row, std::size_t column, std::string_view wanted) const;

  std::string bytes_;
  std::string name_;
  std::vector<std::string> header_;
  std::vector<Cell> cells_;
  std::vector<Row> rows_;  // With one more at the end, which closes the last row.
  std::size_t columns_ = 0;
  std::size_t header_line_ = 0;
  std::string decimal_marks_;  // For each column '.', ',' or '?' (either); empty if no cell has a comma.
};

Table read_table(const std::filesystem::path& path, const TableOptions& options = {});
Table parse_table(std::string_view bytes, const std::string& name, const TableOptions& options = {});

}  // namespace weft
