#include <weft/support/plot.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/batch/charts.hpp"

namespace weft::batch {
namespace {

constexpr std::size_t most_charts = 6, most_series = 8, most_levels = 24;

/// A var's distinct values: numbers in ascending order, and others as the sweep lists them.
struct Levels {
  Levels(const Ledger& ledger, std::size_t var) : name(ledger.vars[var]) {
    std::unordered_map<std::string_view, std::size_t> numbering;
    for (const CaseEntry& entry : ledger.cases) {
      if (!numbering.emplace(entry.cells[var], 0).second) continue;
      values.push_back(entry.cells[var]);
      numeric = numeric && std::isfinite(parse_number(values.back()).value_or(NAN));
    }
    if (numeric) std::ranges::sort(values, {}, [](const std::string& value) { return *parse_number(value); });
    for (std::size_t level = 0; level < values.size(); ++level) {
      numbering[values[level]] = level;
      positions.push_back(numeric ? *parse_number(values[level]) : static_cast<double>(level));
    }
    for (const CaseEntry& entry : ledger.cases) of_case.push_back(numbering[entry.cells[var]]);
  }

  std::string name;
  bool numeric = true;
  std::vector<std::string> values;
  std::vector<double> positions;
  std::vector<std::size_t> of_case;
};

bool spans_decades(const std::vector<double>& values) {
  double least = INFINITY, most = 0;
  for (const double value : values) least = std::fmin(least, value), most = std::fmax(most, value);
  return least > 0 && most > 20 * least;
}

class MetricPlotter {
 public:
  MetricPlotter(const Ledger& ledger, const Standings& standings, std::size_t metric)
      : ledger_(ledger), metric_(standings.metrics[metric]), means_(ledger.cases.size()) {
    for (const Standing& standing : standings.cases) means_[standing.case_number] = standing.estimates[metric].mean;
  }

  /// With `series`, a line for each of its levels.
  engine::Figure figure(const Levels& across, const Levels* series) const {
    plot::ChartOptions options{.x_label = across.name,
                               .y_label = metric_,
                               .height = 340,
                               .log_x = across.numeric && spans_decades(across.positions),
                               .log_y = spans_decades(means_)};
    const bool few = across.values.size() <= most_levels;
    if (!few && !across.numeric) return ranking(across, options);
    if (!across.numeric) {
      for (const std::string& value : across.values) {
        options.x_categories.push_back(value.substr(value.rfind('/') + 1));
      }
    }
    plot::Chart chart(options);
    const std::size_t lines = series != nullptr ? series->values.size() : 1;
    for (std::size_t line = 0; line < lines; ++line) {
      const auto belongs = [&](std::size_t number) { return series == nullptr || series->of_case[number] == line; };
      const plot::Style style{.label = series != nullptr ? series->values[line] : "", .color = plot::palette(line)};
      // Side by side, so that the intervals of one category do not hide each other.
      const double shift = across.numeric ? 0 : 0.07 * (static_cast<double>(line) - static_cast<double>(lines - 1) / 2);
      few ? add_means(chart, across, belongs, shift, style) : add_cases(chart, across, belongs, style);
    }
    return {text(metric_, " against ", across.name, series != nullptr ? ", by " + series->name : ""), "image/svg+xml",
            chart.svg()};
  }

 private:
  using Filter = std::function<bool(std::size_t case_number)>;

  engine::Figure ranking(const Levels& across, plot::ChartOptions options) const {
    std::vector<double> sorted = means_;
    std::erase_if(sorted, [](double mean) { return std::isnan(mean); });
    std::ranges::sort(sorted);
    std::vector<double> places(sorted.size());
    std::iota(places.begin(), places.end(), 1);
    options.x_label = "cases, in ascending order";
    return {text(metric_, " over the ", across.values.size(), " values of ", across.name), "image/svg+xml",
            plot::Chart(options).scatter(places, sorted).svg()};
  }

  void add_cases(plot::Chart& chart, const Levels& across, const Filter& belongs, const plot::Style& style) const {
    std::vector<double> x, y;
    for (std::size_t number = 0; number < means_.size(); ++number) {
      if (!belongs(number)) continue;
      x.push_back(across.positions[across.of_case[number]]);
      y.push_back(means_[number]);
    }
    chart.scatter(x, y, style);
  }

  /// Each seed gives a level one value, its mean over the other vars, so that the intervals are over seeds.
  void add_means(plot::Chart& chart, const Levels& across, const Filter& belongs, double shift,
                 const plot::Style& style) const {
    std::vector<std::map<std::uint64_t, std::pair<double, double>>> sums(across.values.size());
    for (std::size_t run = 0; run < ledger_.run_count(); ++run) {
      if (!belongs(ledger_.case_of(run)) || ledger_.record(run).status != "done") continue;
      const double value = metric_of(ledger_.record(run), metric_);
      if (std::isnan(value)) continue;
      auto& [sum, count] = sums[across.of_case[ledger_.case_of(run)]][ledger_.seed_of(run)];
      sum += value;
      ++count;
    }
    const bool logarithmic = spans_decades(means_);
    std::vector<double> x, means, lows, highs;
    for (std::size_t level = 0; level < sums.size(); ++level) {
      std::vector<double> values;
      for (const auto& [seed, sum] : sums[level]) values.push_back(sum.first / sum.second);
      if (values.empty()) continue;
      const auto [mean, margin] = estimate(values);
      x.push_back(across.positions[level] + shift);
      means.push_back(mean);
      // An interval that reaches 0 has no end on a logarithmic axis; it is drawn down to the least value.
      lows.push_back(logarithmic && margin >= mean ? std::ranges::min(values) : mean - margin);
      highs.push_back(mean + margin);
    }
    if (across.numeric) chart.line(x, means, {.color = style.color});
    chart.error_bars(x, lows, highs, {.color = style.color, .opacity = 0.6}).scatter(x, means, style);
  }

  const Ledger& ledger_;
  const std::string& metric_;
  std::vector<double> means_;
};

}  // namespace

std::vector<engine::Figure> metric_charts(const Ledger& ledger, const Standings& standings, std::size_t metric) {
  std::vector<Levels> vars;
  for (const std::size_t var : ledger.varied()) {
    if (vars.size() < most_charts) vars.emplace_back(ledger, var);
  }
  const MetricPlotter plotter(ledger, standings, metric);
  std::vector<engine::Figure> figures;
  for (const Levels& across : vars) {
    const Levels* series = nullptr;
    for (const Levels& other : vars) {
      if (&other == &across || other.values.size() > most_series) continue;
      // Names suit a legend better than numbers do.
      if (series == nullptr || (series->numeric && !other.numeric)) series = &other;
    }
    figures.push_back(plotter.figure(across, series));
  }
  return figures;
}

}  // namespace weft::batch
