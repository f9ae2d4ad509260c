// A table's cells as numbers and times.
#include <charconv>
#include <cmath>

#include "table/cells.hpp"
#include "weft/error.hpp"
#include "weft/support/strings.hpp"
#include "weft/support/table.hpp"
#include "weft/support/time.hpp"

namespace weft {
namespace {

/// What the cells of a column show about its decimal mark. "1,5" is a sure comma, "1,500" a doubtful one.
struct Evidence {
  bool comma = false, point = false, doubtful_comma = false, doubtful_point = false;

  void add(std::string_view cell) {
    const auto last =
        std::find_if(cell.rbegin(), cell.rend(), [](char letter) { return letter == ',' || letter == '.'; });
    if (last == cell.rend() || (*last == ',' ? comma : point)) return;
    const bool as_comma = table::number_with(',', cell).has_value(),
               as_point = table::number_with('.', cell).has_value();
    if (as_comma && as_point) {
      (*last == ',' ? doubtful_comma : doubtful_point) = true;
    } else {
      comma = comma || as_comma;
      point = point || as_point;
    }
  }

  char mark(const Evidence& whole_table) const {
    if (comma != point) return comma ? ',' : '.';
    if (comma || (doubtful_point && whole_table.comma)) return '?';
    if (!doubtful_comma) return '.';
    return whole_table.comma == whole_table.point ? '?' : whole_table.comma ? ',' : '.';
  }
};

bool is_ambiguous(std::string_view cell) {
  const auto as_point = table::number_with('.', cell), as_comma = table::number_with(',', cell);
  return as_point && as_comma && *as_point != *as_comma;
}

}  // namespace

void Table::find_decimal_marks() {
  std::vector<Evidence> evidence(columns_);
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t column = 0; column < width(row); ++column) evidence[column].add(text(row, column));
  }
  const Evidence whole_table{std::ranges::any_of(evidence, &Evidence::comma),
                             std::ranges::any_of(evidence, &Evidence::point)};
  for (const Evidence& column : evidence) decimal_marks_ += column.mark(whole_table);
}

char Table::decimal_mark(std::size_t column) const {
  return column < decimal_marks_.size() ? decimal_marks_[column] : '.';
}

bool Table::is_missing(std::size_t row, std::size_t column) const { return table::is_missing(text(row, column)); }

std::optional<double> Table::try_number(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  const char mark = decimal_mark(column);
  if (mark == '?' && is_ambiguous(cell)) return std::nullopt;
  std::optional<double> value = mark == ',' ? std::nullopt : parse_number(cell);
  if (!value && mark != ',') value = table::number_with('.', cell);
  if (!value && mark != '.') value = table::number_with(',', cell);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

void Table::refuse(std::size_t row, std::size_t column, std::string_view wanted) const {
  const std::string_view cell = text(row, column);
  const bool named = column < header_.size() && !header_[column].empty();
  const std::string place = where(row) + "column " + (named ? in_quotes(header_[column]) : std::to_string(column + 1));
  if (cell.empty()) throw InputError(place, " is empty, but must be ", wanted);
  if (decimal_mark(column) == '?' && is_ambiguous(cell)) {
    throw InputError(place, ": ", in_quotes(cell),
                     " could have a decimal mark or a thousands mark; write numbers as 1234.5");
  }
  throw InputError(place, ": ", in_quotes(cell), " is not ", wanted);
}

double Table::number(std::size_t row, std::size_t column) const {
  if (const auto value = try_number(row, column)) return *value;
  refuse(row, column, parse_number(text(row, column)) ? "a finite number" : "a number");
}

std::int64_t Table::integer(std::size_t row, std::size_t column) const {
  const std::string_view cell = text(row, column);
  std::int64_t whole = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
  if (error == std::errc{} && end == cell.data() + cell.size()) return whole;
  const std::optional<double> value = try_number(row, column);
  if (!value || *value != std::floor(*value) || std::abs(*value) >= 0x1p53) refuse(row, column, "a whole number");
  return static_cast<std::int64_t>(*value);
}

std::vector<double> Table::numbers(std::size_t column) const {
  std::vector<double> values(rows());
  for (std::size_t row = 0; row < rows(); ++row) values[row] = number(row, column);
  return values;
}

std::vector<double> Table::times(std::size_t column) const {
  std::vector<double> day_first(rows(), NAN), month_first(rows(), NAN);
  // The first row that rules out each order, and the first where the order matters.
  std::optional<std::size_t> not_day_first, not_month_first, differs;
  std::optional<bool> plain_numbers;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (is_missing(row, column)) continue;
    const std::string_view cell = text(row, column);
    if (!plain_numbers) plain_numbers = try_number(row, column).has_value();
    if (*plain_numbers) {
      day_first[row] = number(row, column);
      continue;
    }
    const std::optional<double> as_day = parse_time(cell, DateOrder::day_first);
    const bool year_first = cell.size() > 4 && cell[4] == '-' && cell[1] != '-' && cell[2] != '-';
    const std::optional<double> as_month = year_first ? as_day : parse_time(cell, DateOrder::month_first);
    if (!as_day && !as_month)
      refuse(row, column, "a date or time such as 2024-01-31 18:00 (the year needs four digits)");
    if (!as_day && !not_day_first) not_day_first = row;
    if (!as_month && !not_month_first) not_month_first = row;
    if (as_day != as_month && !differs) differs = row;
    day_first[row] = as_day.value_or(NAN);
    month_first[row] = as_month.value_or(NAN);
  }
  if (not_day_first && not_month_first) {
    throw InputError(where(*not_day_first), in_quotes(text(*not_day_first, column)), " has the month first, but ",
                     in_quotes(text(*not_month_first, column)), " on line ", line(*not_month_first),
                     " has the day first");
  }
  if (differs && !not_day_first && !not_month_first) {
    throw InputError(where(*differs), in_quotes(text(*differs, column)),
                     " could have the day or the month first, and no other row settles it; write dates as 2024-01-31");
  }
  return not_day_first ? month_first : day_first;
}

}  // namespace weft
