// Where a sweep's runs lie, what became of each, and who is working on which.
#pragma once

#include <filesystem>
#include <limits>

#include "engine/batch/process.hpp"

namespace weft::batch {

/// What a run's summary.json says.
struct Record {
  /// "done", "failed", "crashed", "timeout"; "interrupted", "killed", "changed", which the next command takes up again;
  /// and for a run without a summary "pending", "queued", "running" or "invalid".
  std::string status = "pending";
  std::string error;
  double seconds = std::numeric_limits<double>::quiet_NaN();
  std::vector<std::pair<std::string, double>> metrics;

  /// Whether running it again, with this limit, would be to repeat it.
  bool is_settled(double time_limit) const;
  bool went_wrong() const;
};

std::filesystem::path run_folder(const std::filesystem::path& sweep_folder, const std::string& run);

/// A summary that cannot be read, as after a power cut, counts as none.
Record read_record(const std::filesystem::path& sweep_folder, const std::string& run);

/// Throws InputError unless the folder is a sweep's, is empty or does not exist.
void require_sweep_folder(const std::filesystem::path& folder);

/// Each run is a byte of one file, which its claimant locks. The locks belong to the open file: workers that inherit it
/// share them, and they end with the last of those processes, however it dies. They work across NFS.
class Claims {
 public:
  /// Creates the folder.
  explicit Claims(const std::filesystem::path& sweep_folder);

  /// False if another command has it.
  bool take(const std::string& name) const;
  void wait_and_take(const std::string& name) const;
  void release(const std::string& name) const;
  bool is_taken(const std::string& name) const;

  int descriptor() const { return file_.number(); }

 private:
  Descriptor file_;
};

}  // namespace weft::batch
