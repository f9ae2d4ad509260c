#include <zip.h>

#include <memory>

#include "weft/error.hpp"
#include "weft/support/file.hpp"
#include "weft/support/npy.hpp"
#include "weft/support/strings.hpp"

namespace weft {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr std::string_view suffix = ".npy";

Source source_of(std::string_view bytes) {
  Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

/// Null on failure. The archive and the caller then each hold a reference to the source.
Archive open_archive(const Source& source, int flags) {
  Archive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
  if (archive) zip_source_keep(source.get());
  return archive;
}

/// Grows with what really unpacks, since the stated size may be a lie.
std::string read_member(zip_t* archive, const zip_stat_t& member, const std::string& place) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, member.index, 0), zip_fclose);
  if (!file) throw InputError(place, ": cannot be unpacked: ", lower_case(zip_strerror(archive)));
  std::string bytes;
  std::size_t size = 0;
  while (size <= member.size) {
    if (size == bytes.size()) bytes.resize(std::min<std::size_t>(member.size + 1, 4 * size + (1 << 16)));
    const zip_int64_t count = zip_fread(file.get(), bytes.data() + size, bytes.size() - size);
    if (count < 0) throw InputError(place, ": is damaged: ", lower_case(zip_file_strerror(file.get())));
    if (count == 0) break;
    size += count;
  }
  if (size != member.size) throw InputError(place, ": does not unpack to the ", member.size, " bytes that it promises");
  bytes.resize(size);
  return bytes;
}

}  // namespace

bool is_npz(std::string_view bytes) { return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6"); }

std::vector<NamedArray> parse_npz(std::string_view bytes, const std::string& name) {
  const Source source = source_of(bytes);
  const Archive archive = open_archive(source, ZIP_RDONLY);
  if (!is_npz(bytes) || !archive) throw InputError(name, ": is not a whole npz file");
  std::vector<zip_stat_t> members;
  std::size_t room = file_size_limit;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    zip_stat_t member;
    if (zip_stat_index(archive.get(), index, 0, &member) != 0) throw InputError(name, ": is damaged");
    if (!std::string_view(member.name).ends_with(suffix)) continue;
    if (member.size > room) throw InputError(name, ": unpacks to more than the limit of ", byte_size(file_size_limit));
    room -= member.size;
    members.push_back(member);
  }
  if (members.empty()) throw InputError(name, ": is a zip archive without npy arrays");

  std::vector<NamedArray> arrays;
  for (const zip_stat_t& member : members) {
    std::string key = member.name;
    key.resize(key.size() - suffix.size());
    const std::string place = name + ": array " + in_quotes(key);
    const std::string npy = read_member(archive.get(), member, place);
    // Data sets often carry their class names beside the numbers, as an array of strings or objects.
    const std::string_view start = std::string_view(npy).substr(0, 32);
    const auto has = [&](std::string_view code) { return start.find(code) != std::string_view::npos; };
    if (members.size() > 1 && (has("'<U") || has("'|S") || has("'|O"))) continue;
    arrays.push_back({key, parse_npy(npy, place)});
  }
  return arrays;
}

std::string serialise_npz(const std::vector<NamedArray>& arrays) {
  const auto require = [](bool done) {
    if (!done) throw std::runtime_error("cannot build the npz archive");
  };
  const Source target = source_of({});
  Archive archive = open_archive(target, ZIP_TRUNCATE);
  require(archive && !arrays.empty());
  std::vector<std::string> files;
  files.reserve(arrays.size());
  for (const auto& [name, array] : arrays) {
    Source file = source_of(files.emplace_back(serialise_npy(array)));
    const zip_int64_t index = zip_file_add(archive.get(), (name + ".npy").c_str(), file.get(), ZIP_FL_ENC_GUESS);
    require(index >= 0);
    static_cast<void>(file.release());
    // Uncompressed, as numpy.savez leaves them, and dated 1980-01-01 so that equal arrays give equal files.
    require(zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0);
    require(zip_file_set_dostime(archive.get(), index, 0, 1 << 5 | 1, 0) == 0);
  }
  require(zip_close(archive.get()) == 0);
  static_cast<void>(archive.release());

  zip_stat_t written;
  require(zip_source_stat(target.get(), &written) == 0 && zip_source_open(target.get()) == 0);
  std::string bytes(written.size, '\0');
  require(zip_source_read(target.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace weft
