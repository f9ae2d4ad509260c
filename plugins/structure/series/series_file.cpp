#include "series_file.hpp"

#include <weft/support/lookalikes.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/table.hpp>
#include <weft/support/time.hpp>

#include "../names.hpp"

namespace structure {
namespace {

using weft::InputError;
using Words = std::vector<std::string>;

const Words id_names{"id", "series", "series id", "unique id", "track", "track id", "sid", "station", "name"};
const Words date_names{"date", "datetime", "timestamp", "iso time", "ds"};
const Words time_names{"time", "t", "step", "month", "year"};
const Words longitude_names{"lon", "lng", "long", "longitude"};

struct Layout {
  std::optional<std::size_t> id, time, time_of_day;
  std::vector<std::size_t> values;
};

/// Whether `test` holds for over a quarter of the column's first cells. A faulty cell in such a column is then an
/// error.
template <class Test>
bool often(const weft::Table& table, std::size_t column, const Test& test) {
  int balance = 0;
  for (std::size_t row = 0, seen = 0; row < table.rows() && seen < 25; ++row) {
    if (table.is_missing(row, column)) continue;
    ++seen;
    balance += test(row) ? 3 : -1;
  }
  return balance > 0;
}

bool holds_numbers(const weft::Table& table, std::size_t column) {
  return often(table, column, [&](std::size_t row) { return table.try_number(row, column); });
}

bool holds_dates(const weft::Table& table, std::size_t column) {
  return often(table, column, [&](std::size_t row) {
    const std::string_view cell = table.text(row, column);
    return weft::parse_time(cell) || weft::parse_time(cell, weft::DateOrder::month_first);
  });
}

std::string column_name(const weft::Table& table, std::size_t column) {
  const bool named = column < table.header().size() && !table.header()[column].empty();
  return named ? table.header()[column] : weft::text("column ", column + 1);
}

Layout find_layout(const weft::Table& table, const SeriesColumns& wanted, Words& notes) {
  Layout layout;
  layout.id = wanted.id.empty() ? table.find(id_names) : table.column({wanted.id});
  layout.time = wanted.time.empty() ? table.find(date_names) : table.column({wanted.time});
  if (!layout.time) {
    layout.time = table.find(time_names);
  } else if (const auto clock = table.find({"time"}); clock && clock != layout.time && !holds_numbers(table, *clock)) {
    if (wanted.time.empty()) layout.time_of_day = clock;
  }
  for (const std::string& name : wanted.values) layout.values.push_back(table.column({name}));
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (column == layout.id || column == layout.time || column == layout.time_of_day) continue;
    if (holds_numbers(table, column)) {
      // A first column without a name, beside named ones, numbers the rows.
      const bool row_numbers = column == 0 && !table.header().empty() && table.header()[0].empty();
      if (wanted.values.empty() && !row_numbers) layout.values.push_back(column);
    } else if (!layout.time && holds_dates(table, column)) {
      layout.time = column;
    } else if (!layout.id && table.header().empty()) {
      layout.id = column;
    } else if (wanted.values.empty()) {
      notes.push_back(weft::text(table.name(), ": ", weft::in_quotes(column_name(table, column)),
                                 " holds no numbers and is left out"));
    }
  }
  if (layout.values.empty()) throw InputError(table.name(), ": there is no column of numbers to forecast");
  return layout;
}

/// Without a column of times, each row is one step after the series' row before.
std::vector<double> row_times(const weft::Table& table, const Layout& layout,
                              const std::vector<std::vector<std::size_t>>& groups) {
  std::vector<double> times = layout.time ? table.times(*layout.time) : std::vector<double>(table.rows());
  if (layout.time_of_day) std::ranges::transform(times, table.times(*layout.time_of_day), times.begin(), std::plus());
  if (layout.time) return times;
  for (const std::vector<std::size_t>& rows : groups) {
    for (std::size_t step = 0; step < rows.size(); ++step) times[rows[step]] = static_cast<double>(step);
  }
  return times;
}

void append_values(const weft::Table& table, const Layout& layout, std::size_t row,
                   std::optional<std::size_t> longitude, Series& series) {
  const bool first = std::ssize(series.times) == series.starts.back();
  for (const std::size_t column : layout.values) {
    double value = table.number(row, column);
    if (std::abs(value) > 1e100)
      throw InputError(table.where(row), weft::in_quotes(table.text(row, column)), " is too large");
    // A track that crosses the date line goes on past 180 degrees instead of jumping.
    if (column == longitude && !first) value += 360 * std::round((series.values.end()[-series.width()] - value) / 360);
    series.values.push_back(value);
  }
}

}  // namespace

SeriesFile parse_series(std::string bytes, const std::string& name, const SeriesColumns& wanted) {
  weft::TableOptions options{wanted.values};
  for (const Words& group : {id_names, date_names, time_names, longitude_names, Words{wanted.id, wanted.time}}) {
    std::ranges::copy_if(group, std::back_inserter(options.names),
                         [](const std::string& word) { return !word.empty(); });
  }
  const weft::Table table(std::move(bytes), name, options);
  if (table.rows() == 0) throw InputError(name, ": there are no rows");
  SeriesFile file;
  const Layout layout = find_layout(table, wanted, file.notes);
  Names names;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::int32_t number = names.add(layout.id ? table.text(row, *layout.id) : "series");
    groups.resize(names.size());
    groups[number].push_back(row);
  }
  if (const std::string alike = weft::lookalikes(names.all()); !alike.empty())
    file.notes.push_back(name + ": " + alike + "; they are two series");
  const std::vector<double> times = row_times(table, layout, groups);
  const std::optional<std::size_t> longitude = table.find(longitude_names);
  Series& series = file.series;
  for (const std::size_t column : layout.values) series.columns.push_back(column_name(table, column));
  std::size_t incomplete = 0;
  std::vector<std::size_t> repeated;
  for (std::vector<std::size_t>& rows : groups) {
    incomplete += std::erase_if(rows, [&](std::size_t row) {
      return std::isnan(times[row]) ||
             std::ranges::any_of(layout.values, [&](std::size_t column) { return table.is_missing(row, column); });
    });
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return times[row]; });
    for (const std::size_t row : rows) {
      if (row != rows[0] && times[row] == series.times.back()) {
        repeated.push_back(row);
        continue;
      }
      append_values(table, layout, row, longitude, series);
      series.times.push_back(times[row]);
    }
    series.end_series(names.all()[series.names.size()]);
  }
  if (10 * repeated.size() > table.rows()) {
    throw InputError(table.where(repeated[0]), "this and ", repeated.size() - 1,
                     " more rows repeat a time of their series; name the "
                     "column that tells the series apart with \"id\", or that of the times with \"time\"");
  }
  if (!repeated.empty())
    file.notes.push_back(
        weft::text(name, ": ", repeated.size(), " rows repeat a time of their series and are left out"));
  if (incomplete > 0) file.notes.push_back(weft::text(name, ": ", incomplete, " rows lack a value and are left out"));
  return file;
}

}  // namespace structure
