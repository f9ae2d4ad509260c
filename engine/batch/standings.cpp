#include "engine/batch/standings.hpp"

#include <weft/support/strings.hpp>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <unordered_set>

namespace weft::batch {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

double critical_value(std::size_t count) {
  thread_local std::map<std::size_t, double> known;
  double& value = known[count];
  if (value == 0) value = quantile(boost::math::students_t(static_cast<double>(count - 1)), 0.975);
  return value;
}

std::vector<std::string> metric_names(const Ledger& ledger) {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for (const Record& record : ledger.records) {
    for (const auto& [name, value] : record.metrics) {
      if (seen.insert(name).second) names.push_back(name);
    }
  }
  return names;
}

void choose_order(const Goal& goal, Standings& standings) {
  std::vector<std::string>& metrics = standings.metrics;
  if (metrics.empty()) return;
  const auto chosen = std::ranges::find(metrics, goal.metric);
  const bool found = chosen != metrics.end();
  if (found) std::rotate(metrics.begin(), chosen, chosen + 1);
  standings.maximize = found ? goal.maximize : metrics[0].find("accuracy") != std::string::npos;
  standings.order = text(standings.maximize ? "highest" : "lowest", " mean ", metrics[0], " first");
  if (!found && !goal.metric.empty()) standings.order += " (" + engine::unknown("metric", goal.metric, metrics) + ")";
}

}  // namespace

Estimate estimate(std::span<const double> values) {
  if (values.empty()) return {unknown, unknown};
  const auto count = static_cast<double>(values.size());
  // About the first value, so that equal values have exactly no spread.
  double shift = 0, squares = 0;
  for (const double value : values) shift += (value - values[0]) / count;
  const double mean = values[0] + shift;
  if (values.size() == 1) return {mean, unknown};
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, critical_value(values.size()) * std::sqrt(squares / (count - 1) / count)};
}

double metric_of(const Record& record, const std::string& name) {
  const auto found = std::ranges::find(record.metrics, name, &std::pair<std::string, double>::first);
  return found != record.metrics.end() ? found->second : unknown;
}

Standings rank(const Ledger& ledger) {
  Standings standings{.metrics = metric_names(ledger)};
  choose_order(ledger.sweep.goal, standings);
  const std::size_t seeds = ledger.sweep.seeds.size();
  std::vector<bool> spoiled(ledger.cases.size());
  for (std::size_t number = 0; number < ledger.cases.size(); ++number) {
    std::vector<const Record*> done;
    for (std::size_t run = number * seeds; run < (number + 1) * seeds; ++run) {
      if (ledger.record(run).status == "done") done.push_back(&ledger.record(run));
      if (ledger.record(run).went_wrong()) spoiled[number] = true;
    }
    Standing& standing = standings.cases.emplace_back(Standing{number, done.size()});
    std::vector<double> values(done.size());
    for (const std::string& metric : standings.metrics) {
      std::ranges::transform(done, values.begin(), [&](const Record* record) { return metric_of(*record, metric); });
      standing.estimates.push_back(estimate(values));
    }
  }
  std::ranges::stable_sort(standings.cases, {}, [&](const Standing& standing) {
    const double mean = standing.estimates.empty() ? unknown : standing.estimates[0].mean;
    if (std::isnan(mean)) return std::pair(2, 0.0);
    return std::pair(spoiled[standing.case_number] ? 1 : 0, standings.maximize ? -mean : mean);
  });
  return standings;
}

}  // namespace weft::batch
