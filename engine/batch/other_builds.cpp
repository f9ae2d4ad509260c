#include "engine/batch/other_builds.hpp"

#include <algorithm>

#include "engine/runtime/fingerprint.hpp"

namespace weft::batch {
namespace fs = std::filesystem;

std::vector<OtherBuildsRun> find_in_other_builds(const Ledger& ledger, const fs::path& sweep_folder) {
  std::unordered_map<std::string, std::size_t> missing;
  for (const std::size_t run : ledger.missing()) missing.emplace(engine::without_build(ledger.name_of(run)), run);
  if (missing.empty()) return {};

  std::vector<OtherBuildsRun> found;
  std::error_code absent;
  for (const fs::path& folder : fs::directory_iterator(run_folder(sweep_folder, ""), absent)) {
    const std::string name = folder.filename();
    const auto wanted = missing.find(std::string(engine::without_build(name)));
    if (wanted == missing.end() || name == ledger.name_of(wanted->second)) continue;
    Record record = read_record(sweep_folder, name);
    if (record.status != "pending") found.push_back({wanted->second, name, std::move(record)});
  }
  const auto merit = [&](const OtherBuildsRun& one) {
    return std::pair(one.record.status == "done",
                     fs::last_write_time(run_folder(sweep_folder, one.name) / "summary.json", absent));
  };
  std::ranges::sort(found, [&](const OtherBuildsRun& a, const OtherBuildsRun& b) {
    return a.run != b.run ? a.run < b.run : merit(a) > merit(b);
  });
  found.erase(std::ranges::unique(found, {}, &OtherBuildsRun::run).begin(), found.end());
  return found;
}

void adopt(Ledger& ledger, std::vector<OtherBuildsRun> runs) {
  for (OtherBuildsRun& one : runs) {
    ledger.adopted[one.run] = std::move(one.name);
    ledger.records[one.run] = std::move(one.record);
  }
}

}  // namespace weft::batch
