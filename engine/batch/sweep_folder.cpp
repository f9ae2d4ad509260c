#include "engine/batch/sweep_folder.hpp"

#include <fcntl.h>
#include <weft/support/file.hpp>

#include <system_error>

#include "engine/batch/job.hpp"
#include "engine/report/summary.hpp"
#include "engine/runtime/fingerprint.hpp"

namespace weft::batch {
namespace {
namespace fs = std::filesystem;
using engine::Json;

/// It stays empty, so its name carries the version of the folder's layout.
constexpr const char* claims_file = "sweep-1.lock";

/// The type of the lock that is in the way, or F_UNLCK.
short control(int file, int command, short type, const std::string& name) {
  const auto byte = static_cast<off_t>(std::stoll(engine::digest_of(name).substr(0, 15), nullptr, 16));
  struct flock lock{.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  if (::fcntl(file, command, &lock) == 0) return command == F_OFD_GETLK ? lock.l_type : short{F_UNLCK};
  if (errno == EAGAIN || errno == EACCES) return F_WRLCK;
  throw std::system_error(errno, std::generic_category(), "the sweep's folder must be on a file system with locks");
}

}  // namespace

bool Record::is_settled(double time_limit) const {
  return status == "done" || status == "failed" || status == "crashed" ||
         (status == "timeout" && seconds >= time_limit);
}

bool Record::went_wrong() const {
  return status != "done" && status != "pending" && status != "queued" && status != "running" &&
         status != "interrupted";
}

fs::path run_folder(const fs::path& sweep_folder, const std::string& run) { return sweep_folder / "runs" / run; }

Record read_record(const fs::path& sweep_folder, const std::string& run) {
  const fs::path file = run_folder(sweep_folder, run) / "summary.json";
  if (!fs::exists(file)) return {};
  try {
    const Json summary = parse_json_text(read_file(file), file.string());
    if (summary.at("weft").number != engine::run_folder_version) return {};
    Record record{.status = summary.at("status").text, .seconds = summary.at("seconds").number};
    if (const Json* error = summary.find("error")) record.error = error->text;
    record.metrics.reserve(summary.at("metrics").items.size());
    for (const Json& metric : summary.at("metrics").items) {
      record.metrics.emplace_back(
          metric.key, metric.is(Json::Kind::number) ? metric.number : std::numeric_limits<double>::quiet_NaN());
    }
    return record;
  } catch (const InputError&) {
    return {};
  }
}

void require_sweep_folder(const fs::path& folder) {
  // The claims file is the first thing made, so in this order a command that is just starting does not confuse us.
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder)) || fs::exists(folder / claims_file))
    return;
  throw InputError(folder.string(),
                   ": is not a sweep's folder, and a sweep never overwrites other files; choose a new or ",
                   "empty folder with --out");
}

Claims::Claims(const fs::path& sweep_folder) {
  std::error_code told_below;
  fs::create_directories(sweep_folder, told_below);
  const fs::path file = sweep_folder / claims_file;
  const std::string failure = file.string() + ": cannot be written";
  file_ = Descriptor(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), failure);
}

bool Claims::take(const std::string& name) const {
  return control(descriptor(), F_OFD_SETLK, F_WRLCK, name) == F_UNLCK;
}

void Claims::wait_and_take(const std::string& name) const { control(descriptor(), F_OFD_SETLKW, F_WRLCK, name); }

void Claims::release(const std::string& name) const { control(descriptor(), F_OFD_SETLK, F_UNLCK, name); }

bool Claims::is_taken(const std::string& name) const {
  return control(descriptor(), F_OFD_GETLK, F_WRLCK, name) != F_UNLCK;
}

}  // namespace weft::batch
