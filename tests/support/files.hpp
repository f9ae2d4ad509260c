// Where tests find the checkout and the shared data, and where they may write.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace weft::testing {

/// The build folder that holds this test program.
std::filesystem::path build_path(std::string_view relative = "");

/// A path in the checkout, such as "pipelines/curves/fit.json".
std::filesystem::path source_path(std::string_view relative = "");

/// A path under ../shared/data. Without that folder the test is marked skipped, and should return.
std::optional<std::filesystem::path> shared_data(std::string_view relative);

/// Marks the running test as skipped in ctest's summary; the caller then returns.
void skip(std::string_view reason);

std::string contents(const std::filesystem::path& file);

/// A new empty folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace weft::testing
