// Time series: rows of numbers in the order of time, any number of series after one another.
#pragma once

#include <weft/records.hpp>

namespace structure {

using weft::Index;

struct Series {
  static constexpr const char* record = "structure.series";

  static Series of(weft::ConstView value) {
    const auto values = value.field("values").span<double>(), times = value.field("times").span<double>();
    const auto starts = value.field("starts").span<std::int32_t>();
    return {{values.begin(), values.end()},
            {times.begin(), times.end()},
            {starts.begin(), starts.end()},
            weft::read_texts(value, "names"),
            weft::read_texts(value, "columns")};
  }

  void make(weft::Make out) const {
    std::ranges::copy(values, out.field<double>("values", {std::ssize(times), width()}).begin());
    out.copy_field("times", times);
    out.copy_field("starts", starts);
    weft::make_texts(out, "names", names);
    weft::make_texts(out, "columns", columns);
  }

  Index width() const { return std::ssize(columns); }
  double value(Index row, Index column) const { return values[row * width() + column]; }
  /// The change per unit of time from the row before.
  double rate(Index row, Index column) const {
    return (value(row, column) - value(row - 1, column)) / (times[row] - times[row - 1]);
  }
  /// The next row's value if the last rate held for `horizon` longer.
  double extrapolated(Index row, Index column, double horizon) const {
    return value(row, column) + horizon * rate(row, column);
  }
  Index series_of(Index row) const { return std::ranges::upper_bound(starts, row) - starts.begin() - 1; }

  bool is_last(Index row) const { return std::ranges::binary_search(starts, row + 1); }
  /// The time to the next row, or `usual` after a series' last.
  double horizon(Index row, double usual) const { return is_last(row) ? usual : times[row + 1] - times[row]; }

  void end_series(std::string name) {
    names.push_back(std::move(name));
    starts.push_back(static_cast<std::int32_t>(times.size()));
  }

  /// Row by row. Within a series the times rise strictly.
  std::vector<double> values, times;
  /// Series s has the rows [starts[s], starts[s + 1]).
  std::vector<std::int32_t> starts{0};
  std::vector<std::string> names, columns;
};

/// What turns a model's output back into a forecast: its fields are "rows", each window's last known row, "scales",
/// each column's unit of departure, and "step", the usual time between rows.
inline constexpr const char* windows_record = "structure.windows";

}  // namespace structure
