// Numbers as npy, safetensors and IDX files store them.
#pragma once

#include <bit>
#include <cstring>

#include "weft/support/array.hpp"

namespace weft {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t axis_limit = 32;

struct StoredType {
  enum Kind { floating, brain_float, signed_integer, unsigned_integer };

  Kind kind;
  std::size_t size;
  bool big_endian = false;

  bool operator==(const StoredType&) const = default;
};

StoredType stored_type_of(Array::Type type);

/// The array that `data` holds. Refuses data of another length than the shape needs, before allocating anything.
Array decode_array(StoredType type, std::vector<std::int64_t> shape, std::string_view data, const std::string& name);

/// The unsigned integer that these (at most eight) bytes spell.
inline std::uint64_t read_unsigned(std::string_view bytes, bool big_endian = false) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return big_endian ? __builtin_bswap64(value) >> (64 - 8 * bytes.size()) : value;
}

}  // namespace weft
