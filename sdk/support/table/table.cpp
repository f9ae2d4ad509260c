#include "weft/support/table.hpp"

#include <cmath>
#include <ranges>
#include <unordered_map>

#include "table/cells.hpp"
#include "table/layout.hpp"
#include "weft/error.hpp"
#include "weft/support/file.hpp"
#include "weft/support/strings.hpp"
#include "weft/support/suggest.hpp"

namespace weft {
namespace {

/// Excel's "sep=;" line, which is then made a comment so that the lines keep their numbers.
std::optional<char> take_stated_separator(std::string& text) {
  if (!text.starts_with("sep=") || text.find_first_of("\r\n") != 5 || text[4] == '"') return std::nullopt;
  text[0] = '%';
  return text[4];
}

}  // namespace

Table::Table(std::string bytes, std::string name, const TableOptions& options)
    : bytes_(std::move(bytes)), name_(std::move(name)) {
  if (bytes_.size() > file_size_limit)
    throw InputError(name_, ": is larger than the limit of ", byte_size(file_size_limit));
  if (bytes_.starts_with("PK\3\4")) throw InputError(name_, ": is a workbook or a zip archive; save the sheet as CSV");
  bytes_.erase(0, bytes_.size() - as_text(bytes_, name_).size());
  const std::optional<char> stated = take_stated_separator(bytes_);
  const char separator = stated ? *stated : table::find_separator(bytes_, options);

  table::Grid grid = table::split(bytes_, {separator, options.ragged, options.keep_empty_rows});
  if (grid.unclosed_quote_line != 0)
    throw InputError(name_, ":", grid.unclosed_quote_line, ": a quote is never closed");
  table::Layout layout = table::find_layout(grid, separator, options);
  header_ = std::move(layout.header);
  header_line_ = layout.header_line;
  while (!header_.empty() && header_.back().empty()) header_.pop_back();
  cells_ = std::move(grid.cells);
  rows_ = std::move(grid.rows);
  rows_.erase(rows_.begin(), rows_.begin() + layout.first_row);

  check_widths(options.ragged ? 0 : layout.width);
  if ((separator != ',' || grid.has_quotes) && bytes_.find(',') != std::string::npos) find_decimal_marks();
  if (!options.ragged) drop_total_row();
  // A long row, such as a walk, may well have nothing in common with the others.
  const bool has_long_rows = options.ragged && columns_ > 3;
  if (!has_long_rows && header_.empty() && !options.names.empty()) refuse_doubtful_header(options.names.front());
}

void Table::check_widths(std::size_t expected) {
  std::size_t shortest = SIZE_MAX, shortest_row = 0;
  const auto refuse_row = [&](std::size_t row, std::size_t count) {
    const char* standard = header_.empty() ? "other rows have " : "the header has ";
    throw InputError(where(row), "this row has ", count, count == 1 ? " cell, but " : " cells, but ", standard,
                     count > expected ? expected : columns_);
  };
  columns_ = expected == 0 ? 0 : header_.size();
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::size_t first = rows_[row].first_cell, count = rows_[row + 1].first_cell - first;
    std::size_t used = count;
    while (used > columns_ && cells_[first + used - 1].size == 0) --used;
    if (expected != 0 && used > expected) refuse_row(row, used);
    columns_ = std::max(columns_, used);
    if (count != 0 && count < shortest) shortest = count, shortest_row = row;
  }
  if (expected != 0 && shortest < columns_) refuse_row(shortest_row, shortest);
}

/// Among names alone, a header of unknown words differs from the other rows only in that none of them comes again.
void Table::refuse_doubtful_header(const std::string& known_name) const {
  constexpr std::size_t least_rows = 6, rows_per_lone_row = 10;
  if (rows() < least_rows || columns_ < 2 || width(0) == 0) return;
  const auto any_cell = [&](std::size_t row, const auto& holds) {
    return std::ranges::any_of(std::views::iota(std::size_t{0}, columns_), [&](std::size_t column) {
      return !text(row, column).empty() && holds(text(row, column));
    });
  };
  if (any_cell(0, table::looks_like_value)) return;
  std::unordered_map<std::string_view, std::size_t> counts;
  for (std::size_t column = 0; column < columns_; ++column) counts[text(0, column)] = 1;
  // This settles most tables, and without counting all their names.
  for (std::size_t row = 1; row < rows(); ++row) {
    if (any_cell(row, [&](std::string_view cell) { return counts.contains(cell); })) return;
  }
  for (std::size_t row = 1; row < rows(); ++row) {
    for (std::size_t column = 0; column < columns_; ++column) ++counts[text(row, column)];
  }
  std::size_t lone_rows = 0;
  for (std::size_t row = 1; row < rows(); ++row) {
    if (!any_cell(row, [&](std::string_view cell) { return counts[cell] > 1; })) ++lone_rows;
  }
  if (lone_rows * rows_per_lone_row > rows()) return;
  throw InputError(
      where(0), "this row could be a header, a title or data, since its words come nowhere else; if it is ",
      "data, move it down, and otherwise delete it or use known column names such as ", in_quotes(known_name));
}

/// Only a last row that says "Total" and whose numbers really are the sums of those above.
void Table::drop_total_row() {
  if (rows() < 3) return;
  const std::size_t last = rows() - 1;
  const std::string label = table::plain_name(text(last, 0));
  if (label != "total" && label != "totals" && label != "sum" && label != "grandtotal") return;
  bool sums = false;
  for (std::size_t column = 1; column < columns_; ++column) {
    const std::optional<double> total = try_number(last, column);
    if (!total) continue;
    double sum = 0, size = 0;
    for (std::size_t row = 0; row < last; ++row) {
      const double value = try_number(row, column).value_or(0);
      sum += value;
      size += std::abs(value);
    }
    if (std::abs(sum - *total) > 1e-4 * size) return;
    sums = true;
  }
  if (sums) rows_.pop_back();
}

std::string Table::where(std::size_t row) const { return weft::text(name_, ":", line(row), ": "); }

std::optional<std::size_t> Table::find(const std::vector<std::string>& aliases) const {
  for (const std::string& alias : aliases) {
    // An exact match tells "Speed (km/h)" from "Speed (kt)".
    const std::string plain = table::plain_name(alias);
    const bool exact = std::ranges::count(header_, alias) > 0;
    const auto matches = [&](const std::string& name) {
      return exact ? name == alias : !plain.empty() && table::plain_name(name) == plain;
    };
    const auto first = std::ranges::find_if(header_, matches);
    if (first == header_.end()) continue;
    if (const auto second = std::find_if(first + 1, header_.end(), matches); second != header_.end()) {
      throw InputError(name_, ":", header_line_, ": two columns could be ", in_quotes(alias), ": ",
                       quoted_list({*first, *second}));
    }
    return first - header_.begin();
  }
  return std::nullopt;
}

std::size_t Table::column(const std::vector<std::string>& aliases, std::optional<std::size_t> position) const {
  if (const auto found = find(aliases)) return *found;
  const std::string wanted = aliases.empty() ? "" : aliases.front();
  if (!header_.empty()) {
    throw InputError(name_, ":", header_line_, ": no column is called ", aliases.size() > 1 ? "any of " : "",
                     quoted_list(aliases), "; the header has ", quoted_list(header_), did_you_mean(wanted, header_));
  }
  if (rows() == 0) throw InputError(name_, ": has no rows of data");
  if (!position) throw InputError(where(0), "a header must name the column ", in_quotes(wanted));
  if (*position >= columns_) {
    throw InputError(where(0), in_quotes(wanted), " should be column ", *position + 1, ", but the rows have only ",
                     columns_);
  }
  return *position;
}

Table read_table(const std::filesystem::path& path, const TableOptions& options) {
  return {read_unpacked(path), path.string(), options};
}

Table parse_table(std::string_view bytes, const std::string& name, const TableOptions& options) {
  return {std::string(bytes), name, options};
}

}  // namespace weft
