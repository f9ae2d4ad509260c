#include "engine/report/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "engine/report/history.hpp"
#include "engine/report/page.hpp"
#include "engine/report/summary.hpp"
#include "weft/error.hpp"
#include "weft/support/file.hpp"
#include "weft/support/strings.hpp"

namespace weft::engine {
namespace fs = std::filesystem;
namespace {

/// False if another run holds the folder, which may still be empty. The hold lasts until this thread claims another
/// folder or its process ends, so a killed run leaves no stale lock.
bool claim(const fs::path& folder) {
  thread_local int held = -1;
  if (held >= 0) ::close(held);
  held = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return ::flock(held, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/// False if something of that name was there already.
bool create(const fs::path& folder) {
  std::error_code error;
  if (folder.has_parent_path()) fs::create_directories(folder.parent_path(), error);
  const bool created = !error && fs::create_directory(folder, error);
  std::error_code ignored;
  if (error && !fs::exists(fs::symlink_status(folder, ignored))) {
    throw InputError(folder.string(), ": cannot create the run's folder: ", lower_case(error.message()));
  }
  return created;
}

}  // namespace

fs::path create_run_folder(const fs::path& wanted, std::string_view pipeline_stem) {
  if (wanted.empty()) {
    for (int number = 1;; ++number) {
      fs::path folder = fs::path("runs") / text(pipeline_stem, "-", number);
      if (create(folder) && claim(folder)) return folder;
    }
  }
  create(wanted);
  if (!fs::is_directory(wanted))
    throw InputError(wanted.string(), ": is a file, but --out needs a new or empty folder");
  if (!claim(wanted)) throw InputError(wanted.string(), ": another run is writing there; choose another --out");
  if (!fs::is_empty(wanted)) {
    throw InputError(wanted.string(),
                     ": is not empty, and a run never overwrites files; choose a new folder for --out");
  }
  return wanted;
}

bool claim_run_folder(const fs::path& folder) { return claim(folder); }

void write_run_files(const fs::path& folder, const Outcome& outcome) {
  write_file(folder / "pipeline.json", outcome.pipeline_json);
  write_file(folder / "history.csv", history_csv(outcome.histories));
  write_file(folder / "report.html", report_page(outcome));
  write_file(folder / "summary.json", summary_json(outcome));
}

}  // namespace weft::engine
