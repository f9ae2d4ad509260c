#include <weft/node.hpp>
#include <weft/support/csv_writer.hpp>
#include <weft/support/plot.hpp>

#include <map>

#include "series.hpp"

namespace structure {
namespace {

namespace plot = weft::plot;

struct Forecast {
  /// The last known row.
  Index row;
  bool has_truth;
  std::vector<double> values;
};

std::string forecast_table(const Series& series, const std::vector<Forecast>& forecasts) {
  weft::CsvWriter csv;
  csv.text("id").text("known_rows");
  for (const std::string& column : series.columns) csv.text(column);
  for (const std::string& column : series.columns) csv.text("true_" + column);
  csv.end_row();
  for (const Forecast& forecast : forecasts) {
    const Index number = series.series_of(forecast.row);
    csv.text(series.names[number]).integer(forecast.row - series.starts[number] + 1);
    for (const double value : forecast.values) csv.number(value);
    for (Index column = 0; column < series.width(); ++column) {
      forecast.has_truth ? csv.number(series.value(forecast.row + 1, column)) : csv.text("");
    }
    csv.end_row();
  }
  return csv.bytes();
}

/// The mean distance from the truth of the forecast, of the last value, and of the line through the last two.
std::array<double, 3> mean_errors(const Series& series, const std::vector<Forecast>& forecasts) {
  std::array<double, 3> means{};
  for (const auto& [row, has_truth, values] : forecasts) {
    Eigen::Array3d squares = Eigen::Array3d::Zero();
    for (Index column = 0; column < series.width(); ++column) {
      const double last = series.value(row, column);
      const double line = series.extrapolated(row, column, series.horizon(row, 0));
      squares += (Eigen::Array3d(values[column], last, line) - series.value(row + 1, column)).square();
    }
    for (int way = 0; way < 3; ++way) means[way] += std::sqrt(squares[way]) / static_cast<double>(forecasts.size());
  }
  return means;
}

/// The last forecasts of the series that has the most, a chart per column.
std::string example_charts(const Series& series, const std::vector<Forecast>& forecasts) {
  std::map<Index, std::vector<const Forecast*>> by_series;
  for (const Forecast& forecast : forecasts) by_series[series.series_of(forecast.row)].push_back(&forecast);
  const auto& [number, own] =
      *std::ranges::max_element(by_series, {}, [](const auto& one) { return one.second.size(); });
  std::vector<plot::Chart> charts;
  for (Index column = 0; column < std::min<Index>(series.width(), 6); ++column) {
    std::vector<double> rows, truth, predicted;
    for (const Forecast* forecast : std::span(own).last(std::min<std::size_t>(own.size(), 100))) {
      rows.push_back(static_cast<double>(forecast->row + 1 - series.starts[number]));
      truth.push_back(series.value(forecast->row + 1, column));
      predicted.push_back(forecast->values[column]);
    }
    charts.emplace_back(
        plot::ChartOptions{.title = series.names[number], .x_label = "row", .y_label = series.columns[column]});
    charts.back()
        .line(rows, truth, {.label = "true", .color = plot::grey})
        .scatter(rows, predicted, {.label = "forecast", .color = plot::blue});
  }
  return plot::grid(charts, 2);
}

struct ReportForecast {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Writes forecast_SPLIT.csv in the series' own units. Where the truth is known it reports the mean distance "
        "from "
        "it as SPLIT/error, beside SPLIT/last_value_error and SPLIT/extrapolation_error.");
    node.input("departure", weft::f32, {"batch", "columns"})
        .about("The model's guess at that output of structure.windows.");
    node.input("indices", weft::i32, {"batch"}).about("The windows that it is for.");
    node.input("series", Series::record);
    node.input("windows", windows_record);
    node.writer();
    node.example(R"({"tracks": {"type": "structure.generate_series", "count": "$n"},
                     "cut": {"type": "structure.windows", "in": "tracks"},
                     "which": {"type": "core.constant", "values": [0, 1, 2], "integers": true},
                     "departure": {"type": "core.gather", "in": ["cut.departure", "which"]},
                     "report": {"type": "structure.report_forecast", "in": ["departure", "which", "tracks", "cut.windows"]}})",
                 5, 1000);
  }

  static void forward(const weft::Call& call, weft::In departure, weft::In indices, weft::In input, weft::In windows) {
    const Series series = Series::of(input);
    const auto rows = windows.field("rows").span<std::int32_t>();
    const auto scales = windows.field("scales").span<double>();
    if (departure.extent(1) != series.width() || std::ssize(scales) != series.width()) {
      throw weft::InputError(departure.description(), " but the series have ", series.width(), " columns");
    }
    std::vector<Forecast> forecasts;
    for (const std::int32_t window : indices.span<std::int32_t>()) {
      if (window < 0 || window >= std::ssize(rows) || rows[window] >= std::ssize(series.times)) {
        throw weft::InputError("these series have no window ", window);
      }
      Forecast forecast{rows[window], !series.is_last(rows[window])};
      const double ahead = series.horizon(forecast.row, windows.field("step").scalar<double>());
      for (Index column = 0; column < series.width(); ++column) {
        forecast.values.push_back(series.extrapolated(forecast.row, column, ahead) +
                                  scales[column] * departure.matrix()(std::ssize(forecasts), column));
      }
      forecasts.push_back(std::move(forecast));
    }
    const std::string split = *call.clock().split == '\0' ? "all" : call.clock().split;
    call.write_file("forecast_" + split + ".csv", forecast_table(series, forecasts));
    std::erase_if(forecasts, [](const Forecast& forecast) { return !forecast.has_truth; });
    if (forecasts.empty()) return;
    const std::array<double, 3> errors = mean_errors(series, forecasts);
    call.metric(split + "/error", errors[0]);
    call.metric(split + "/last_value_error", errors[1]);
    call.metric(split + "/extrapolation_error", errors[2]);
    plot::Chart bars(
        {.y_label = "mean distance from the truth", .x_categories = {"forecast", "last value", "extrapolation"}});
    call.figure("Errors on " + split, bars.bars(errors).svg());
    call.figure("Forecasts on " + split + ", each one row ahead", example_charts(series, forecasts));
  }
};

}  // namespace

WEFT_NODE(ReportForecast, "structure.report_forecast");

}  // namespace structure
