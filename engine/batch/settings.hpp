// What the processes of one sweep have in common.
#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace weft::batch {

/// Those that this process may use: its affinity, within its control group's quota.
int available_cores();

/// Bytes, from "512M", "8G" or "1.5 GiB". A bare number is of megabytes, as for Slurm. Throws InputError.
double parse_memory(const std::string& written);

struct Settings {
  /// The start of a command line of this program that hands these settings on, apart from the cores and memory.
  std::vector<std::string> command(const std::string& name) const;

  std::filesystem::path folder;
  std::vector<std::string> plugin_folders;
  double checkpoint_interval = 10;
  double time_limit = std::numeric_limits<double>::infinity();
  /// For all runs together.
  int cores = 1;
  double memory = std::numeric_limits<double>::infinity();
};

}  // namespace weft::batch
