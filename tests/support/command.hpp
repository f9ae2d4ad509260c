// Runs the built program as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::testing {

struct Finished {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program, found on PATH, without a shell.
Finished run_program(const std::vector<std::string>& command, const std::filesystem::path& folder = ".");
Finished run_weft(std::vector<std::string> arguments, const std::filesystem::path& folder = ".");

/// A metric from the summary.json of a run's folder.
double metric(const std::filesystem::path& run, const std::string& name);

}  // namespace weft::testing
