// Whole files in and out. Reading throws InputError, writing std::runtime_error; both name the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace weft {

/// The most bytes that a file may hold, or unpack to, unless its reader sets a lower limit.
inline constexpr std::size_t file_size_limit = std::size_t{2} << 30;

std::string read_file(const std::filesystem::path& path, std::size_t limit = file_size_limit);

/// read_file, unpacked if it is gzipped.
std::string read_unpacked(const std::filesystem::path& path, std::size_t limit = file_size_limit);

/// read_unpacked, then as_text.
std::string read_text(const std::filesystem::path& path, std::size_t limit = file_size_limit);

/// The bytes without a UTF-8 byte-order mark. Refuses zero bytes, which binary and UTF-16 files have.
std::string_view as_text(std::string_view bytes, const std::string& name);

bool is_gzip(std::string_view bytes);
std::string gunzip(std::string_view bytes, const std::string& name, std::size_t limit = file_size_limit);

/// Replaces `path` with the bytes, whole or not at all, and creates the folders above it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes the parts one after another, so that a large array need not be copied behind its header.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/// The extension in lower case, ignoring a last ".gz": "A.CSV.gz" gives ".csv".
std::string extension_of(const std::filesystem::path& path);

}  // namespace weft
