#include <weft/node.hpp>

#include <numeric>

#include "../data_set.hpp"
#include "series.hpp"

namespace structure {
namespace {

/// Which rows end a window, and in which split each window is.
struct Samples {
  std::vector<std::int32_t> rows, next;
  Splits splits;
};

/// Holds out the series that begin last or, if there are too few for that, the end of each.
Samples deal(const Series& series, double val, double test) {
  std::vector<Index> order;
  for (Index number = 0; number < std::ssize(series.names); ++number) {
    if (series.starts[number + 1] - series.starts[number] >= 2) order.push_back(number);
  }
  std::ranges::stable_sort(order, {}, [&](Index number) { return series.times[series.starts[number]]; });
  const bool whole_series = order.size() >= 10;
  Samples samples;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::int32_t first = series.starts[order[place]] + 1, last = series.starts[order[place] + 1] - 1;
    for (std::int32_t row = first; row <= last; ++row) {
      const double share = whole_series ? (static_cast<double>(place) + 0.5) / static_cast<double>(order.size())
                                        : (row - first + 0.5) / std::max(1, last - first);
      Splits& splits = samples.splits;
      auto& part = row == last              ? samples.next
                   : share > 1 - test       ? splits.test
                   : share > 1 - test - val ? splits.val
                                            : splits.train;
      part.push_back(static_cast<std::int32_t>(samples.rows.size()));
      samples.rows.push_back(row);
    }
  }
  return samples;
}

/// The units that make a model's inputs and outputs about 1, from the training windows alone.
struct Units {
  Units(const Series& series, const Samples& samples) {
    std::vector<double> gaps;
    for (const Index sample : samples.splits.train) {
      gaps.push_back(series.times[samples.rows[sample] + 1] - series.times[samples.rows[sample]]);
    }
    std::ranges::nth_element(gaps, gaps.begin() + std::ssize(gaps) / 2);
    step = gaps[gaps.size() / 2];
    weft::Column<double> levels(gaps.size()), rates(gaps.size()), turns(gaps.size());
    for (Index column = 0; column < series.width(); ++column) {
      for (Index at = 0; at < levels.size(); ++at) {
        const Index row = samples.rows[samples.splits.train[at]];
        levels[at] = series.value(row, column);
        rates[at] = series.rate(row + 1, column);
        turns[at] = rates[at] - series.rate(row, column);
      }
      speeds.push_back(std::sqrt(rates.square().mean()));
      scales.push_back(step * turns.abs().mean());
      lowest.push_back(levels.minCoeff());
      highest.push_back(levels.maxCoeff());
    }
  }

  static float ratio(double value, double unit) { return unit > 0 ? static_cast<float>(value / unit) : 0; }
  /// From -2 to 2, and no further: a model knows nothing about levels that training never reached.
  float level(double value, Index column) const {
    const double span = highest[column] - lowest[column];
    return span > 0 ? static_cast<float>(4 * std::clamp((value - lowest[column]) / span, 0.0, 1.0) - 2) : 0;
  }

  double step = 1;
  /// Per column: the usual rate, the usual departure from a straight line in one step, and the range.
  std::vector<double> speeds, scales, lowest, highest;
};

struct Windows {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Cuts series into windows for forecasting the next row. The series that begin last are held out or, with fewer "
        "than ten, the end of each. The split \"next\" has the windows that end a series.");
    node.input("series", Series::record);
    node.integer("length", "Rows in a window. One that begins before its series repeats its first rate.")
        .by_default(8)
        .range(1, 100000);
    node.number("val", "The share for validation.").by_default(0.15).range(0, 1);
    node.number("test", "The share for testing.").by_default(0.15).range(0, 1);
    node.output("history", weft::f32)
        .about(
            "[window, row, feature]: each column's change of rate, rate and level, then the time since the row "
            "before.");
    node.output("horizon", weft::f32).about("[window, column]: the time to the next row, in usual steps.");
    node.output("departure", weft::f32)
        .about("[window, column]: how far the next row is from linear extrapolation, in usual amounts.");
    node.output("splits", weft::splits_record);
    node.output("windows", windows_record);
    node.constant();
    node.example(R"({"tracks": {"type": "structure.generate_series", "count": "$n"},
                     "windows": {"type": "structure.windows", "in": "tracks"}})",
                 5, 1000);
  }

  explicit Windows(const weft::Parameters& parameters)
      : length(parameters.integer("length")), val(parameters.number("val")), test(parameters.number("test")) {
    if (val + test >= 1) throw weft::ParameterError("test", "\"val\" and \"test\" leave nothing to train on");
  }

  void fill_history(const Series& series, const Units& units, Index last, float* features) const {
    const Index first = series.starts[series.series_of(last)] + 1;
    for (Index wanted = last - length + 1; wanted <= last; ++wanted) {
      const Index row = std::max(wanted, first);
      for (Index column = 0; column < series.width(); ++column) {
        const double rate = series.rate(row, column), turn = row > first ? rate - series.rate(row - 1, column) : 0;
        *features++ = Units::ratio(units.step * turn, units.scales[column]);
        *features++ = Units::ratio(rate, units.speeds[column]);
        *features++ = units.level(series.value(row, column), column);
      }
      const double gap = wanted < first ? 0 : (series.times[row] - series.times[row - 1]) / units.step;
      *features++ = static_cast<float>(std::min(gap, 4.0) - 1);
    }
  }

  void forward(weft::In input, weft::Make history, weft::Make horizon, weft::Make departure, weft::Make splits,
               weft::Make windows) const {
    const Series series = Series::of(input);
    const Samples samples = deal(series, val, test);
    if (samples.splits.train.empty()) {
      throw weft::InputError("there is nothing to train on: ", series.times.size(), " rows form ", series.names.size(),
                             " series, and a series needs at least 3 rows");
    }
    const Units units(series, samples);
    const Index count = std::ssize(samples.rows), width = series.width();
    const std::span<float> features = history.tensor({count, length, 3 * width + 1}, 0);
    const std::span<float> horizons = horizon.tensor({count, width}, 0),
                           departures = departure.tensor({count, width}, 0);
    for (Index sample = 0; sample < count; ++sample) {
      const Index row = samples.rows[sample];
      fill_history(series, units, row, &features[sample * length * (3 * width + 1)]);
      const double ahead = series.horizon(row, units.step);
      std::fill_n(&horizons[sample * width], width, Units::ratio(ahead, units.step));
      for (Index column = 0; !series.is_last(row) && column < width; ++column) {
        const double difference = series.value(row + 1, column) - series.extrapolated(row, column, ahead);
        departures[sample * width + column] = Units::ratio(difference, units.scales[column]);
      }
    }
    samples.splits.make(splits);
    splits.copy_field("next", samples.next);
    windows.copy_field("rows", samples.rows);
    windows.copy_field("scales", units.scales);
    windows.copy_field("step", std::array{units.step});
  }

  Index length;
  double val, test;
};

}  // namespace

WEFT_NODE(Windows, "structure.windows");

}  // namespace structure
