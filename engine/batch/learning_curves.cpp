#include <weft/support/plot.hpp>
#include <weft/support/table.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/batch/charts.hpp"

namespace weft::batch {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t most_cases = 5, most_seeds = 10, most_columns = 4;

/// The values of all seeds at each epoch. Epochs count on from stage to stage.
using Curve = std::map<double, std::vector<double>>;

struct Quantity {
  std::string name;
  /// By the case's place in the standings.
  std::map<std::size_t, Curve> curves;
};

void add_history(const Table& history, std::size_t place, std::vector<Quantity>& quantities) {
  constexpr std::size_t stage_column = 0, epoch_column = 1, first_quantity = 2;
  for (std::size_t column = first_quantity; column < history.header().size(); ++column) {
    const std::string& name = history.header()[column];
    const auto known = std::ranges::find(quantities, name, &Quantity::name);
    if (known == quantities.end() && quantities.size() == most_columns) continue;
    Curve& curve = (known != quantities.end() ? *known : quantities.emplace_back(Quantity{name})).curves[place];
    double earlier_stages = 0;
    for (std::size_t row = 0; row < history.rows(); ++row) {
      if (row > 0 && history.text(row, stage_column) != history.text(row - 1, stage_column)) {
        earlier_stages += history.number(row - 1, epoch_column);
      }
      const std::optional<double> value = history.try_number(row, column);
      if (value) curve[earlier_stages + history.number(row, epoch_column)].push_back(*value);
    }
  }
}

std::string chart_of(const Quantity& quantity, const std::vector<std::string>& labels) {
  struct Line {
    std::vector<double> epochs, means, lows, highs;
  };
  std::map<std::size_t, Line> lines;
  double least = INFINITY, most = 0;
  for (const auto& [place, curve] : quantity.curves) {
    Line& line = lines[place];
    for (const auto& [epoch, values] : curve) {
      line.epochs.push_back(epoch);
      line.means.push_back(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
      least = std::min(least, line.lows.emplace_back(std::ranges::min(values)));
      most = std::max(most, line.highs.emplace_back(std::ranges::max(values)));
    }
  }
  plot::Chart chart(
      {.x_label = "epoch", .y_label = quantity.name, .height = 340, .log_y = least > 0 && most > 20 * least});
  for (const auto& [place, line] : lines) {
    chart.band(line.epochs, line.lows, line.highs, {.color = plot::palette(place), .opacity = 0.1});
  }
  for (const auto& [place, line] : lines) {
    chart.line(line.epochs, line.means, {.label = labels[place], .color = plot::palette(place)});
  }
  return chart.svg();
}

}  // namespace

std::vector<engine::Figure> learning_curves(const Ledger& ledger, const Standings& standings,
                                            const fs::path& sweep_folder) {
  const std::vector<std::size_t> varied = ledger.varied();
  const std::size_t seeds = ledger.sweep.seeds.size();
  std::vector<Quantity> quantities;
  std::vector<std::string> labels;
  for (std::size_t place = 0; place < std::min(standings.cases.size(), most_cases); ++place) {
    const std::size_t number = standings.cases[place].case_number;
    std::string& label = labels.emplace_back();
    for (const std::size_t var : varied) {
      const std::string& cell = ledger.cases[number].cells[var];
      label += (label.empty() ? "" : ", ") + cell.substr(cell.rfind('/') + 1);
    }
    for (std::size_t run = number * seeds; run < number * seeds + std::min(seeds, most_seeds); ++run) {
      if (ledger.record(run).status != "done") continue;
      try {
        add_history(read_table(run_folder(sweep_folder, ledger.name_of(run)) / "history.csv", {.plain_csv = true}),
                    place, quantities);
      } catch (const InputError&) {
        // A run without training has no rows, and one whose history was deleted is still done.
      }
    }
  }
  std::string legend;
  for (const std::size_t var : varied) legend += (legend.empty() ? ", by " : ", ") + ledger.vars[var];
  std::vector<engine::Figure> figures;
  for (const Quantity& quantity : quantities) {
    figures.push_back(
        {"History of " + quantity.name + " in the best cases" + legend, "image/svg+xml", chart_of(quantity, labels)});
  }
  return figures;
}

}  // namespace weft::batch
