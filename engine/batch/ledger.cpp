#include "engine/batch/ledger.hpp"

#include <algorithm>

namespace weft::batch {

std::size_t Ledger::original_of(std::size_t run) const {
  return cases[case_of(run)].original * sweep.seeds.size() + run % sweep.seeds.size();
}

std::string Ledger::name_of(std::size_t run) const {
  const auto found = adopted.find(original_of(run));
  return found != adopted.end() ? found->second : Job{{}, seed_of(run), cases[case_of(run)].key}.name();
}

Job Ledger::job(std::size_t run) const {
  const CaseEntry& entry = cases[case_of(run)];
  return {sweep.at(case_of(run)), seed_of(run), entry.key, entry.bytes};
}

bool Ledger::is_missing(std::size_t run) const {
  return original_of(run) == run && cases[case_of(run)].fault.empty() && !records[run].is_settled(sweep.time_limit);
}

std::vector<std::size_t> Ledger::missing() const {
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < run_count(); ++run) {
    if (is_missing(run)) runs.push_back(run);
  }
  return runs;
}

std::vector<std::size_t> Ledger::varied() const {
  std::vector<std::size_t> columns;
  for (std::size_t var = 0; var < vars.size(); ++var) {
    const auto differs = [&](const CaseEntry& entry) { return entry.cells[var] != cases[0].cells[var]; };
    if (std::ranges::any_of(cases, differs)) columns.push_back(var);
  }
  return columns;
}

std::string Ledger::label(std::size_t case_number, const std::vector<std::size_t>& shown_vars) const {
  std::string words;
  for (const std::size_t var : shown_vars) {
    const std::string& cell = cases[case_number].cells[var];
    if (!cell.empty()) words += (words.empty() ? "" : " ") + vars[var] + "=" + cell;
  }
  return words;
}

std::string Ledger::tally() const {
  std::map<std::string, std::size_t> counts;
  for (std::size_t run = 0; run < run_count(); ++run) ++counts[record(run).status];
  std::string words = text(run_count(), run_count() == 1 ? " run: " : " runs: ", counts["done"], " done");
  counts.erase("done");
  for (const auto& [status, count] : counts) words += text(", ", count, " ", status);
  return words;
}

}  // namespace weft::batch
