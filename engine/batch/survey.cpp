#include "engine/batch/survey.hpp"

#include <weft/support/strings.hpp>

#include <algorithm>
#include <set>
#include <span>

#include "engine/batch/pool.hpp"
#include "engine/batch/progress.hpp"

namespace weft::batch {
namespace {
using engine::Json;

std::string cell_of(const Json& value) { return value.is(Json::Kind::text) ? value.text : value.dump(); }

/// Gives the ledger its vars and each case the values that the sweep names.
void tabulate(Ledger& ledger) {
  std::unordered_map<std::string, std::size_t> columns;
  std::set<std::string> pipelines;
  for (std::size_t number = 0; number < ledger.cases.size(); ++number) {
    std::vector<std::string>& cells = ledger.cases[number].cells;
    for (const auto& [name, value] : ledger.sweep.at(number)) {
      const auto [column, is_new] = columns.try_emplace(name, columns.size());
      if (is_new) ledger.vars.push_back(name);
      cells.resize(columns.size());
      cells[column->second] = cell_of(value);
      if (name == "pipeline") pipelines.insert(value.text);
    }
  }
  const auto pipeline = static_cast<std::ptrdiff_t>(columns.at("pipeline"));
  for (CaseEntry& entry : ledger.cases) {
    entry.cells.resize(columns.size());
    if (pipelines.size() == 1) entry.cells.erase(entry.cells.begin() + pipeline);
  }
  if (pipelines.size() == 1) ledger.vars.erase(ledger.vars.begin() + pipeline);
}

/// A var that only other cases name shows the value that the pipeline gave it.
void fill_defaults(const std::vector<std::string>& names, const Json& vars, std::vector<std::string>& cells) {
  for (std::size_t var = 0; var < names.size(); ++var) {
    if (const Json* value = vars.find(names[var]); value != nullptr && cells[var].empty()) cells[var] = cell_of(*value);
  }
}

void mark_invalid(Ledger& ledger, std::size_t case_number, const std::string& fault) {
  ledger.cases[case_number].fault = fault;
  const std::size_t seeds = ledger.sweep.seeds.size();
  for (Record& record : std::span(ledger.records).subspan(case_number * seeds, seeds)) {
    if (!record.is_settled(ledger.sweep.time_limit)) record = {"invalid", fault};
  }
}

void identify(Ledger& ledger, Settings settings) {
  // Reading large inputs for their digests is no part of a run.
  settings.time_limit = std::numeric_limits<double>::infinity();
  Progress progress("cases read", ledger.cases.size());
  Pool pool(settings, [&] { progress.show(); });
  for (std::size_t number = 0; number < ledger.cases.size(); ++number) {
    pool.wait_for_room(0);
    pool.start("identify", {ledger.sweep.at(number)}, settings.cores, [&, number](const Reply& reply) {
      progress.count(reply.error.empty());
      if (!reply.error.empty()) return mark_invalid(ledger, number, reply.error);
      ledger.cases[number].key = reply.answer.at("key").text;
      fill_defaults(ledger.vars, reply.answer.at("vars"), ledger.cases[number].cells);
    });
  }
  pool.finish();
}

}  // namespace

Ledger survey(Sweep sweep, const Settings& settings) {
  Ledger ledger{.sweep = std::move(sweep)};
  ledger.cases.resize(ledger.sweep.case_count());
  ledger.records.resize(ledger.cases.size() * ledger.sweep.seeds.size());
  tabulate(ledger);
  identify(ledger, settings);
  std::unordered_map<std::string_view, std::size_t> first_with_key;
  for (std::size_t number = 0; number < ledger.cases.size(); ++number) {
    CaseEntry& entry = ledger.cases[number];
    entry.original = entry.key.empty() ? number : first_with_key.try_emplace(entry.key, number).first->second;
  }
  for (const std::size_t run : ledger.missing())
    ledger.records[run] = read_record(settings.folder, ledger.name_of(run));
  return ledger;
}

void check_missing(Ledger& ledger, const Settings& settings) {
  std::vector<std::size_t> runs = ledger.missing();
  const auto repeats = std::ranges::unique(runs, {}, [&](std::size_t run) { return ledger.case_of(run); });
  runs.erase(repeats.begin(), repeats.end());
  Progress progress("cases checked", runs.size());
  Pool pool(settings, [&] { progress.show(); });
  // A check reads the inputs before it knows their size. So the first goes alone, and the largest stands for the rest.
  double largest = 0;
  for (std::size_t place = 0; place < runs.size(); ++place) {
    Job job = ledger.job(runs[place]);
    pool.wait_for_room(job.bytes = largest);
    pool.start("check", job, runs.size() - place, [&, number = ledger.case_of(runs[place])](const Reply& reply) {
      progress.count(reply.error.empty());
      if (reply.status == "invalid") mark_invalid(ledger, number, reply.error);
      if (!reply.error.empty()) return;
      CaseEntry& entry = ledger.cases[number];
      entry.bytes = reply.answer.at("bytes").number;
      entry.seconds = reply.answer.at("seconds").number;
      largest = std::max(largest, entry.bytes);
      if (entry.bytes <= settings.memory) return;
      mark_invalid(
          ledger, number,
          text("a run needs about ", byte_size(entry.bytes), ", and --memory is ", byte_size(settings.memory)));
    });
    if (place == 0) pool.finish();
  }
  pool.finish();
}

void refuse_faults(const Ledger& ledger) {
  constexpr std::size_t most_listed = 10;
  const std::vector<std::size_t> varied = ledger.varied();
  std::set<std::string_view> distinct;
  std::size_t count = 0;
  std::string message;
  for (std::size_t number = 0; number < ledger.cases.size(); ++number) {
    const std::string& fault = ledger.cases[ledger.cases[number].original].fault;
    if (fault.empty()) continue;
    ++count;
    if (!distinct.insert(fault).second || distinct.size() > most_listed) continue;
    message += fault + (varied.empty() ? "\n" : "\n  in the case " + ledger.label(number, varied) + "\n");
  }
  if (count == 0) return;
  if (distinct.size() > most_listed) message += text("and ", distinct.size() - most_listed, " more faults\n");
  throw InputError(message, count, " of ", ledger.cases.size(), " cases cannot run, so nothing was started",
                   count < ledger.cases.size() ? "; --skip-invalid runs the others" : "");
}

}  // namespace weft::batch
