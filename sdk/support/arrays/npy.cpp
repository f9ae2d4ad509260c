#include "weft/support/npy.hpp"

#include <algorithm>
#include <charconv>

#include "arrays/stored.hpp"
#include "weft/error.hpp"
#include "weft/support/strings.hpp"

namespace weft {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// What follows `key` in the header, which is a Python dictionary.
std::string_view value_after(std::string_view header, std::string_view key, const std::string& name) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw InputError(name, ": the npy header has no \"", key, "\"");
  return trimmed(header.substr(colon + 1));
}

StoredType parse_type(std::string_view value, const std::string& name) {
  if (value.starts_with('[')) throw InputError(name, ": holds a structured array; save its fields as plain arrays");
  const std::string_view code = value.empty() ? value : value.substr(1, value.find(value[0], 1) - 1);
  if (code.size() == 3 && std::string_view("<>|=").find(code[0]) != std::string_view::npos) {
    const std::size_t size = code[2] - '0';
    const bool big_endian = code[0] == '>', wide = size == 2 || size == 4 || size == 8;
    if (code[1] == 'f' && wide) return {StoredType::floating, size, big_endian};
    if (code[1] == 'i' && (wide || size == 1)) return {StoredType::signed_integer, size, big_endian};
    if (code[1] == 'u' && (wide || size == 1)) return {StoredType::unsigned_integer, size, big_endian};
    if (code[1] == 'b' && size == 1) return {StoredType::unsigned_integer, 1};
  }
  throw InputError(name, ": cannot read the dtype ", in_quotes(code), "; save real numbers, integers or booleans");
}

std::vector<std::int64_t> parse_shape(std::string_view value, const std::string& name) {
  const std::size_t close = value.find(')');
  if (!value.starts_with('(') || close == std::string_view::npos) throw InputError(name, ": the npy shape is damaged");
  std::vector<std::int64_t> shape;
  for (std::string_view rest = trimmed(value.substr(1, close - 1)); !rest.empty() && shape.size() <= axis_limit;) {
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), shape.emplace_back());
    if (error != std::errc{}) throw InputError(name, ": the npy shape is damaged");
    rest.remove_prefix(end - rest.data());
    // Python 2 wrote "(3L, 4L)".
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("L, ")));
  }
  return shape;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

Array parse_npy(std::string_view bytes, const std::string& name) {
  if (!is_npy(bytes) || bytes.size() < 12) throw InputError(name, ": is not an npy file");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3) throw InputError(name, ": cannot read version ", version, " of the npy format");
  const std::size_t length_size = version == 1 ? 2 : 4, start = 8 + length_size;
  const std::size_t length = read_unsigned(bytes.substr(8, length_size));
  if (length > bytes.size() - start) throw InputError(name, ": is cut short: its header needs ", length, " bytes");
  const std::string_view header = bytes.substr(start, length), data = bytes.substr(start + length);

  const StoredType type = parse_type(value_after(header, "descr", name), name);
  std::vector<std::int64_t> shape = parse_shape(value_after(header, "shape", name), name);
  if (!value_after(header, "fortran_order", name).starts_with("True")) return decode_array(type, shape, data, name);
  std::ranges::reverse(shape);
  return transposed(decode_array(type, shape, data, name));
}

std::string npy_header(Array::Type type, std::span<const std::int64_t> shape) {
  const char* code = type == Array::Type::u8 ? "|u" : type == Array::Type::i32 ? "<i" : "<f";
  std::string header = text("{'descr': '", code, element_size(type), "', 'fortran_order': False, 'shape': (");
  for (const std::int64_t extent : shape) header += std::to_string(extent) + ", ";
  header += "), }";
  // The data begins at a multiple of 64 bytes, after a line end.
  constexpr std::size_t preamble = 10;
  header.resize((preamble + header.size() + 64) / 64 * 64 - preamble, ' ');
  header.back() = '\n';
  const std::string version_and_length{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  return std::string(magic) + version_and_length + header;
}

std::string serialise_npy(const Array& array) { return npy_header(array.type, array.shape) + array.bytes; }

}  // namespace weft
