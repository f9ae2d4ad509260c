#include "engine/batch/tables.hpp"

#include <fmt/format.h>
#include <weft/support/csv_writer.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace weft::batch {
namespace {

using Row = std::vector<std::string>;

/// Users' text must not steer the terminal.
std::string printable(std::string cell) {
  std::ranges::replace_if(cell, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return cell;
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const auto characters = std::ranges::count_if(row[column], [](char byte) { return (byte & 0xC0) != 0x80; });
      widths[column] = std::max<std::size_t>(widths[column], characters);
    }
  }
  std::string table;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      table += fmt::format("{:<{}}", printable(row[column]), widths[column] + 2);
    }
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

Row picked(const Row& cells, const std::vector<std::size_t>& columns) {
  Row row;
  for (const std::size_t column : columns) row.push_back(cells[column]);
  return row;
}

/// A var or metric whose name is taken gets "var/" or "metric/" before it.
Row csv_header(const Row& vars, const Row& metrics) {
  std::set<std::string> taken{"seed", "status", "seconds", "folder", "error"};
  Row header;
  const auto add = [&](const char* prefix, const Row& names) {
    for (const std::string& name : names) header.push_back(taken.insert(name).second ? name : prefix + name);
  };
  add("var/", vars);
  header.insert(header.end(), {"seed", "status", "seconds"});
  add("metric/", metrics);
  header.insert(header.end(), {"folder", "error"});
  return header;
}

}  // namespace

std::string estimate_text(const Estimate& value) {
  if (std::isnan(value.mean)) return "";
  return rounded_number(value.mean) + (value.margin > 0 ? " ± " + rounded_number(value.margin, 2) : "");
}

std::string folder_of(const Ledger& ledger, std::size_t run) {
  return std::isnan(ledger.record(run).seconds) ? "" : run_folder("", ledger.name_of(run)).string();
}

std::string results_csv(const Ledger& ledger, const Standings& standings) {
  CsvWriter csv(csv_header(ledger.vars, standings.metrics));
  const auto add_number = [&](double value) { std::isnan(value) ? csv.text("") : csv.number(value); };
  for (std::size_t run = 0; run < ledger.run_count(); ++run) {
    const Record& record = ledger.record(run);
    for (const std::string& cell : ledger.cases[ledger.case_of(run)].cells) csv.text(cell);
    csv.integer(static_cast<std::int64_t>(ledger.seed_of(run))).text(record.status);
    add_number(record.seconds);
    for (const std::string& metric : standings.metrics) add_number(metric_of(record, metric));
    csv.text(folder_of(ledger, run)).text(record.error.substr(0, record.error.find('\n'))).end_row();
  }
  return csv.bytes();
}

std::string best_cases(const Ledger& ledger, const Standings& standings) {
  constexpr std::size_t most_cases = 20, most_metrics = 3;
  const std::vector<std::size_t> varied = ledger.varied();
  const std::size_t metrics = std::min(standings.metrics.size(), most_metrics);
  std::vector<Row> rows{picked(ledger.vars, varied)};
  rows[0].emplace_back("done");
  for (std::size_t metric = 0; metric < metrics; ++metric) rows[0].push_back(standings.metrics[metric]);
  for (const Standing& standing : std::span(standings.cases).first(std::min(standings.cases.size(), most_cases))) {
    Row& row = rows.emplace_back(picked(ledger.cases[standing.case_number].cells, varied));
    row.push_back(text(standing.done, "/", ledger.sweep.seeds.size()));
    for (std::size_t metric = 0; metric < metrics; ++metric) row.push_back(estimate_text(standing.estimates[metric]));
  }
  return aligned(rows) + text("(", rows.size() - 1, " of ", standings.cases.size(), " cases", metrics > 0 ? ", " : "",
                              printable(standings.order), ledger.sweep.seeds.size() > 1 ? "; 95% intervals" : "",
                              ")\n");
}

std::string case_list(const Ledger& ledger) {
  std::vector<std::size_t> missing(ledger.cases.size());
  for (const std::size_t run : ledger.missing()) ++missing[ledger.case_of(run)];
  std::vector<Row> rows{ledger.vars};
  rows[0].insert(rows[0].end(), {"to run", "memory", "key"});
  for (std::size_t number = 0; number < ledger.cases.size(); ++number) {
    const CaseEntry& entry = ledger.cases[number];
    Row& row = rows.emplace_back(entry.cells);
    row.insert(row.end(), {entry.fault.empty() ? text(missing[number], "/", ledger.sweep.seeds.size()) : "invalid",
                           entry.bytes > 0 ? byte_size(entry.bytes) : "", entry.key});
  }
  return aligned(rows);
}

std::string failure_list(const Ledger& ledger) {
  constexpr std::size_t most_listed = 5;
  const std::vector<std::size_t> varied = ledger.varied();
  std::set<std::string_view> causes;
  std::string list;
  for (std::size_t run = 0; run < ledger.run_count() && causes.size() < most_listed; ++run) {
    const Record& record = ledger.record(run);
    if (!record.went_wrong() || !causes.insert(record.error).second) continue;
    const std::string label = text(ledger.label(ledger.case_of(run), varied), " seed=", ledger.seed_of(run));
    list += text(record.status, ": ", printable(std::string(trimmed(label))), "\n  ", record.error, "\n");
  }
  return list;
}

}  // namespace weft::batch
