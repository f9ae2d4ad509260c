#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

namespace weft::testing {
namespace fs = std::filesystem;

fs::path build_path(std::string_view relative) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

fs::path source_path(std::string_view relative) { return fs::path(WEFT_SOURCE_DIR) / relative; }

void skip(std::string_view reason) { std::cout << "SKIPPED: " << reason << '\n'; }

std::optional<fs::path> shared_data(std::string_view relative) {
  const fs::path data = source_path("../shared/data").lexically_normal();
  if (fs::exists(data)) return data / relative;
  skip("../shared/data is absent");
  return std::nullopt;
}

std::string contents(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return bytes.str();
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "weft-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace weft::testing
