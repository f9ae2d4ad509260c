#include "engine/report/history.hpp"

#include <algorithm>
#include <cmath>

#include "weft/support/csv_writer.hpp"
#include "weft/support/plot.hpp"

namespace weft::engine {
namespace {

std::string quantity_of(const std::string& column) { return column.substr(column.rfind('/') + 1); }

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

std::string chart_of(const History& history, const std::string& quantity) {
  const std::size_t width = history.columns.size();
  std::vector<std::pair<std::string, plot::Values>> series;
  double least = INFINITY, most = 0;
  for (std::size_t column = 0; column < width; ++column) {
    const std::string& name = history.columns[column];
    if (quantity_of(name) != quantity) continue;
    const plot::Values values(history.values.data() + column, history.epochs.size(), width);
    series.emplace_back(name == quantity ? "train" : name.substr(0, name.rfind('/')), values);
    for (std::size_t row = 0; row < values.size(); ++row) {
      least = std::fmin(least, values[row]);
      most = std::fmax(most, values[row]);
    }
  }
  plot::Chart chart({.x_label = "epoch", .height = 320, .log_y = least > 0 && most > 20 * least});
  for (const auto& [label, values] : series) {
    // A quantity that is not measured at every epoch is still one line.
    std::vector<double> epochs, measured;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row])) continue;
      epochs.push_back(static_cast<double>(history.epochs[row]));
      measured.push_back(values[row]);
    }
    chart.line(epochs, measured, {.label = series.size() == 1 && label == "train" ? "" : label});
  }
  return chart.svg();
}

}  // namespace

std::string history_csv(const std::vector<History>& histories) {
  std::vector<std::string> names;
  for (const History& history : histories) {
    for (const std::string& column : history.columns) add_once(names, column);
  }
  CsvWriter csv;
  csv.text("stage").text("epoch");
  for (const std::string& name : names) csv.text(name);
  csv.end_row();
  for (const History& history : histories) {
    std::vector<std::size_t> columns;
    columns.reserve(names.size());
    for (const std::string& name : names)
      columns.push_back(std::ranges::find(history.columns, name) - history.columns.begin());
    const std::size_t width = history.columns.size();
    for (std::size_t row = 0; row < history.epochs.size(); ++row) {
      csv.integer(history.stage).integer(history.epochs[row]);
      // The graph computes in single precision; more digits would be noise.
      for (const std::size_t column : columns) {
        column < width ? csv.number(static_cast<float>(history.values[row * width + column])) : csv.text("");
      }
      csv.end_row();
    }
  }
  return csv.bytes();
}

std::vector<Figure> history_figures(const std::vector<History>& histories) {
  std::vector<Figure> figures;
  for (const History& history : histories) {
    if (history.epochs.empty()) continue;
    std::vector<std::string> quantities;
    for (const std::string& column : history.columns) add_once(quantities, quantity_of(column));
    const std::string stage = histories.size() > 1 ? ", stage " + std::to_string(history.stage) : "";
    for (const std::string& quantity : quantities) {
      figures.push_back({"History of " + quantity + stage, "image/svg+xml", chart_of(history, quantity)});
    }
  }
  return figures;
}

}  // namespace weft::engine
