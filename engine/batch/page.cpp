#include "engine/batch/page.hpp"

#include <weft/support/strings.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <mustache.hpp>
#include <nlohmann/json.hpp>

#include "engine/batch/charts.hpp"
#include "engine/batch/tables.hpp"

namespace weft::batch {
namespace {

using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;
using nlohmann::json;

constexpr const char* page_template =
#include "page.html.inc"
    ;
constexpr const char* page_script =
#include "page.js.inc"
    ;

/// A browser copes with this many; results.csv has them all.
constexpr std::size_t most_rows = 50'000;
constexpr std::size_t most_charted_metrics = 8, longest_error = 300;

json cells_of(const std::vector<std::string>& all, const std::vector<std::size_t>& columns) {
  json row = json::array();
  for (const std::size_t column : columns) row.push_back(all[column]);
  return row;
}

/// The tables are described in page.js.
std::string tables_json(const Ledger& ledger, const Standings& standings) {
  const std::vector<std::size_t> varied = ledger.varied();
  const std::size_t seeds = ledger.sweep.seeds.size();
  json cases = json::array(), runs = json::array();
  for (const Standing& standing : standings.cases) {
    if (runs.size() >= most_rows) break;
    json estimates = json::array();
    for (const auto& [mean, margin] : standing.estimates) estimates.push_back(json::array({mean, margin}));
    cases.push_back({{"vars", cells_of(ledger.cases[standing.case_number].cells, varied)},
                     {"done", standing.done},
                     {"metrics", std::move(estimates)}});
    for (std::size_t run = standing.case_number * seeds;
         run < (standing.case_number + 1) * seeds && runs.size() < most_rows; ++run) {
      const Record& record = ledger.record(run);
      json metrics = json::array();
      for (const std::string& name : standings.metrics) metrics.push_back(metric_of(record, name));
      runs.push_back({{"case", cases.size() - 1},
                      {"seed", ledger.seed_of(run)},
                      {"status", record.status},
                      {"seconds", record.seconds},
                      {"metrics", std::move(metrics)},
                      {"folder", folder_of(ledger, run)},
                      {"error", record.error.substr(0, std::min(record.error.find('\n'), longest_error))}});
    }
  }
  const json all{{"vars", cells_of(ledger.vars, varied)},
                 {"metrics", standings.metrics},
                 {"seeds", seeds},
                 {"cases", std::move(cases)},
                 {"runs", std::move(runs)}};
  // Without a "<", nothing within can end the element that holds it.
  return boost::replace_all_copy(all.dump(-1, ' ', false, json::error_handler_t::replace), "<", "\\u003c");
}

List images_of(const std::vector<engine::Figure>& figures) {
  List images;
  for (const engine::Figure& figure : figures) {
    images.emplace_back(Object{{"title", figure.title}, {"source", data_uri(figure.media_type, figure.bytes)}});
  }
  return images;
}

}  // namespace

std::string sweep_page(const Ledger& ledger, const Standings& standings, const std::filesystem::path& sweep_folder) {
  const std::vector<std::size_t> varied = ledger.varied();
  Object page{{"name", ledger.sweep.name}, {"description", ledger.sweep.description},
              {"tally", ledger.tally()},   {"order", standings.order},
              {"script", page_script},     {"tables", tables_json(ledger, standings)}};
  std::vector<std::size_t> fixed;
  for (std::size_t var = 0; var < ledger.vars.size(); ++var) {
    if (std::ranges::count(varied, var) == 0) fixed.push_back(var);
  }
  if (!fixed.empty()) page["fixed"] = ledger.label(0, fixed);
  if (const std::string failures = failure_list(ledger); !failures.empty()) page["failures"] = failures;
  if (ledger.run_count() > most_rows) page["cut"] = text("The tables hold the best ", most_rows, " runs.");
  List groups;
  for (std::size_t metric = 0; metric < std::min(standings.metrics.size(), most_charted_metrics); ++metric) {
    const List images = images_of(metric_charts(ledger, standings, metric));
    if (images.empty()) break;
    groups.emplace_back(Object{{"heading", standings.metrics[metric]}, {"open", metric == 0}, {"figures", images}});
  }
  if (const List curves = images_of(learning_curves(ledger, standings, sweep_folder)); !curves.empty()) {
    groups.emplace(
        groups.begin() + std::min<std::ptrdiff_t>(std::ssize(groups), 1),
        Object{{"heading", "Learning curves: means and ranges over seeds"}, {"open", true}, {"figures", curves}});
  }
  page["groups"] = groups;
  page["unfinished"] = kainjow::mustache::data(!ledger.missing().empty());
  if (const Standing& best = standings.cases[0]; best.done > 0 && !standings.metrics.empty()) {
    page["best"] = Object{{"label", ledger.label(best.case_number, varied)},
                          {"metric", standings.metrics[0]},
                          {"value", estimate_text(best.estimates[0])}};
  }
  kainjow::mustache::mustache renderer(page_template);
  renderer.set_custom_escape([](const std::string& value) { return escape_markup(value); });
  return renderer.render(page);
}

}  // namespace weft::batch
