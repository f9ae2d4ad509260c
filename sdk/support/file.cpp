#include "weft/support/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "weft/error.hpp"
#include "weft/support/disk_full.hpp"
#include "weft/support/strings.hpp"
#include "weft/support/suggest.hpp"

namespace weft {
namespace fs = std::filesystem;
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int number() const { return number_; }
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

std::string cause(int code) { return lower_case(std::generic_category().message(code)); }

std::string similar_file(const fs::path& missing) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(missing.has_parent_path() ? missing.parent_path() : ".", error);
       !error && entry != fs::directory_iterator() && names.size() < 10'000; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return did_you_mean(missing.filename().string(), names);
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.number() < 0 || ::fstat(file.number(), &status) != 0) {
    const int code = errno;
    if (code == ENOENT) throw InputError(path.string(), ": no such file", similar_file(path));
    throw InputError(path.string(), ": cannot be read: ", cause(code));
  }
  if (S_ISDIR(status.st_mode)) throw InputError(path.string(), ": is a folder, but a file is needed here");
  if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) throw InputError(path.string(), ": is not a file");
  const auto refuse_above_limit = [&](std::size_t size) {
    if (size > limit) throw InputError(path.string(), ": is larger than the limit of ", byte_size(limit));
  };
  refuse_above_limit(status.st_size);

  // One spare byte lets a file show its end without the buffer growing; a pipe has no size to go by.
  std::string bytes;
  try {
    bytes.resize(status.st_size + 1);
  } catch (const std::bad_alloc&) {
    throw InputError(path.string(), ": its ", byte_size(status.st_size), " do not fit in the memory that is left");
  }
  std::size_t size = 0;
  while (const ssize_t count = ::read(file.number(), bytes.data() + size, bytes.size() - size)) {
    if (count < 0 && errno != EINTR) throw InputError(path.string(), ": cannot be read: ", cause(errno));
    size += std::max<ssize_t>(count, 0);
    refuse_above_limit(size);
    if (size == bytes.size()) bytes.resize(std::min(2 * size + 4096, limit + 1));
  }
  bytes.resize(size);
  return bytes;
}

std::string read_unpacked(const fs::path& path, std::size_t limit) {
  std::string bytes = read_file(path, limit);
  if (is_gzip(bytes)) return gunzip(bytes, path.string(), limit);
  return bytes;
}

std::string read_text(const fs::path& path, std::size_t limit) {
  std::string bytes = read_unpacked(path, limit);
  bytes.erase(0, bytes.size() - as_text(bytes, path.string()).size());
  return bytes;
}

std::string_view as_text(std::string_view bytes, const std::string& name) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(name, ": is not UTF-8 text (it has zero bytes, as UTF-16 and binary files do); save it as UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) { write_file(path, {bytes}); }

void write_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  // The name is random because processes on several machines may write to one shared folder.
  const fs::path partial =
      path.parent_path() / (".partial-" + std::to_string(::getpid()) + "-" + std::to_string(std::random_device{}()));
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  int code = error.value();
  if (!error) {
    Descriptor file(::open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    const auto write_part = [&](std::string_view part) { return write_all(file.number(), part); };
    const bool opened = file.number() >= 0;
    // Otherwise a power cut could take both the old file and the new. A file that replaces none is not worth the wait.
    const auto secure = [&] { return !fs::exists(path, error) || ::fdatasync(file.number()) == 0; };
    if (opened && std::ranges::all_of(parts, write_part) && secure() && file.close() &&
        ::rename(partial.c_str(), path.c_str()) == 0) {
      return;
    }
    code = errno;
    if (opened) ::unlink(partial.c_str());
  }
  const std::string message =
      path.string() + ": cannot be written: " + (code == ENOSPC ? "the disk is full" : cause(code));
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) throw DiskFull(message);
  throw std::runtime_error(message);
}

std::string extension_of(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".gz" ? lower_case(path.stem().extension().string()) : extension;
}

}  // namespace weft
