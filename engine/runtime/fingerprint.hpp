// A name for all that a run's results depend on, apart from its seed.
#pragma once

#include "engine/compile/graph.hpp"

namespace weft::engine {

/// 24 hexadecimal digits.
std::string digest_of(std::string_view bytes);

/// A key without its leading "BUILD-": the part that stays when Weft or a plugin is upgraded.
std::string_view without_build(std::string_view key);

/// Remembers the digests of files for as long as they stay untouched.
class Fingerprints {
 public:
  /// `results` is where Weft writes, which does not count when it lies within an input folder.
  explicit Fingerprints(std::filesystem::path results) : results_(std::move(results)) {}

  /// "BUILD-WORK": a digest of this program and the plugins in use, and one of the nodes, settings, stages and input
  /// files. Comments, unused vars and the folder that a file lies in make no difference. Throws InputError for an
  /// unreadable input.
  std::string of(const Graph& graph);
  /// Of a file, or of all within a folder.
  std::string of_input(const std::filesystem::path& path);

  /// The latest change to any input seen so far, in nanoseconds since 1970.
  std::int64_t last_change() const { return last_change_; }

 private:
  struct Known {
    std::int64_t inode = 0, changed = 0;
    std::string digest;
  };

  std::string of_file(const std::filesystem::path& file);
  const std::string& of_code(const std::filesystem::path& library);

  std::filesystem::path results_;
  std::unordered_map<std::string, Known> files_;
  std::unordered_map<std::string, std::string> code_;
  std::int64_t last_change_ = 0;
};

}  // namespace weft::engine
