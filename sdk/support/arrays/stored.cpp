#include "arrays/stored.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "weft/error.hpp"
#include "weft/support/strings.hpp"

namespace weft {
namespace {

double half_value(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

double value_of(StoredType type, std::uint64_t bits) {
  const std::size_t unused = 64 - 8 * type.size;
  switch (type.kind) {
    case StoredType::unsigned_integer:
      return static_cast<double>(bits);
    case StoredType::signed_integer:
      return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    case StoredType::brain_float:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    case StoredType::floating:
      break;
  }
  if (type.size == 2) return half_value(bits);
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

/// Passes each value to `take` until it returns false; the result says whether it took all.
template <std::size_t Size, class Take>
bool for_each_of_size(StoredType type, std::string_view data, Take take) {
  for (std::size_t i = 0; i < data.size() / Size; ++i) {
    if (!take(i, value_of(type, read_unsigned({data.data() + i * Size, Size}, type.big_endian)))) return false;
  }
  return true;
}

/// Fills the array, unless it is to hold integers and one lies beyond `largest`.
template <class T>
bool fill(Array& array, StoredType type, std::string_view data, double largest = INFINITY) {
  array = Array::zeros(Array::type_of<T>(), array.shape);
  const auto take = [values = array.values<T>(), largest](std::size_t i, double value) {
    if (value > largest || value < -largest - 1) return false;
    values[i] = static_cast<T>(value);
    return true;
  };
  if (type.size == 1) return for_each_of_size<1>(type, data, take);
  if (type.size == 2) return for_each_of_size<2>(type, data, take);
  return type.size == 4 ? for_each_of_size<4>(type, data, take) : for_each_of_size<8>(type, data, take);
}

void check_size(StoredType type, const std::vector<std::int64_t>& shape, std::size_t size, const std::string& name) {
  if (shape.size() > axis_limit) throw InputError(name, ": has more than ", axis_limit, " axes");
  // Empty axes count as one here, so that no product of extents can overflow later.
  auto needed = static_cast<double>(type.size);
  for (const std::int64_t extent : shape) {
    if (extent < 0) throw InputError(name, ": the shape ", extents_text(shape), " has a negative extent");
    needed *= static_cast<double>(std::max<std::int64_t>(extent, 1));
  }
  if (needed < 1e12 && std::ranges::count(shape, 0) > 0) needed = 0;
  if (needed != static_cast<double>(size)) {
    throw InputError(name, ": the header promises shape ", extents_text(shape), ", which takes ",
                     rounded_number(needed), " bytes, but there are ", size);
  }
}

}  // namespace

StoredType stored_type_of(Array::Type type) {
  if (type == Array::Type::u8) return {StoredType::unsigned_integer, 1};
  return {type == Array::Type::i32 ? StoredType::signed_integer : StoredType::floating, element_size(type)};
}

Array decode_array(StoredType type, std::vector<std::int64_t> shape, std::string_view data, const std::string& name) {
  check_size(type, shape, data.size(), name);
  if (type.size == 1) type.big_endian = false;
  for (const Array::Type native : {Array::Type::f32, Array::Type::f64, Array::Type::i32, Array::Type::u8}) {
    if (type == stored_type_of(native)) return {native, std::move(shape), std::string(data), type.size};
  }
  Array array{.shape = std::move(shape)};
  if (type.kind == StoredType::floating || type.kind == StoredType::brain_float) {
    type.size == 8 ? fill<double>(array, type, data) : fill<float>(array, type, data);
  } else if (!fill<std::int32_t>(array, type, data, std::numeric_limits<std::int32_t>::max()) &&
             !fill<double>(array, type, data, 0x1p53 - 2)) {
    throw InputError(name, ": holds an integer beyond 2^53, which cannot be kept exactly");
  }
  array.stored_size = type.size;
  return array;
}

}  // namespace weft
