// An array that owns its numbers, as the file formats hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace weft {

/// Row-major, in the machine's byte order.
struct Array {
  enum class Type { f32, f64, i32, u8 };

  Type type = Type::f32;
  std::vector<std::int64_t> shape;
  std::string bytes;
  std::size_t stored_size = 0;  ///< Bytes of an element in the file that this came from, which tells a pixel's range.

  template <class T>
  static constexpr Type type_of() {
    static_assert(std::is_floating_point_v<T> || std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::uint8_t>);
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::f32 : Type::f64;
    return sizeof(T) == 4 ? Type::i32 : Type::u8;
  }

  static Array zeros(Type type, std::vector<std::int64_t> shape);

  /// Copies as many values as the shape holds.
  template <class T>
  static Array copy_of(const T* values, std::vector<std::int64_t> shape) {
    Array array{type_of<T>(), std::move(shape), {}};
    array.bytes.assign(reinterpret_cast<const char*>(values), array.size() * sizeof(T));
    return array;
  }

  /// The number of elements.
  std::size_t size() const;

  /// The elements in place; T must be the array's type.
  template <class T>
  std::span<const T> values() const {
    require(type_of<T>());
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  std::span<T> values() {
    require(type_of<T>());
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  /// A copy of another type. A value that an integer type cannot hold exactly is an InputError about `name`.
  Array converted(Type to, const std::string& name) const;

  bool operator==(const Array& other) const {
    return type == other.type && shape == other.shape && bytes == other.bytes;
  }

 private:
  void require(Type wanted) const;
};

struct NamedArray {
  std::string name;
  Array array;

  bool operator==(const NamedArray&) const = default;
};

std::size_t element_size(Array::Type type);

/// The array whose axis i is axis order[i] of `array`.
Array permute_axes(const Array& array, const std::vector<std::size_t>& order);

/// The array with its axes in reverse order.
Array transposed(const Array& array);

/// The array of that name, or null.
const Array* find_array(const std::vector<NamedArray>& arrays, std::string_view name);

/// Such as "[2, 1000]".
std::string extents_text(std::span<const std::int64_t> shape);

}  // namespace weft
