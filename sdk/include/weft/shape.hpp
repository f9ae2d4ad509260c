// Element types and shapes, without Eigen.
#pragma once

#include <weft/abi.h>
#include <weft/error.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>

namespace weft {

using Index = std::ptrdiff_t;

enum Type : std::int32_t { f32 = WEFT_F32, f64 = WEFT_F64, i32 = WEFT_I32, u8 = WEFT_U8 };

template <class T>
consteval Type type_of() {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, float>) {
    return f32;
  } else if constexpr (std::is_same_v<Plain, double>) {
    return f64;
  } else if constexpr (std::is_same_v<Plain, std::int32_t>) {
    return i32;
  } else {
    static_assert(sizeof(Plain) == 1, "tensors hold float, double, int32_t or bytes");
    return u8;
  }
}

constexpr const char* type_name(std::int32_t type) {
  constexpr std::array names{"absent", "f32", "f64", "i32", "u8", "record"};
  return names.at(type);
}

constexpr Index element_bytes(std::int32_t type) { return type == f64 ? 8 : type == u8 ? 1 : 4; }

/// A tensor's extents, held by value so that making one never allocates. No extents means a scalar.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<Index> extents) : Shape(std::span(extents.begin(), extents.size())) {}
  explicit Shape(std::span<const Index> extents) {
    for (const Index extent : extents) push_back(extent);
  }
  explicit Shape(const weft_value& tensor) : Shape(std::span<const Index>(tensor.shape, tensor.rank)) {}

  void push_back(Index extent) {
    if (rank_ == WEFT_MAX_RANK) throw InputError("a tensor has at most ", WEFT_MAX_RANK, " axes");
    extents_[rank_++] = extent;
  }

  int rank() const { return rank_; }
  const Index* begin() const { return extents_.data(); }
  const Index* end() const { return extents_.data() + rank_; }
  /// A negative axis counts from the end.
  Index& operator[](int axis) { return extents_[axis < 0 ? axis + rank_ : axis]; }
  Index operator[](int axis) const { return extents_[axis < 0 ? axis + rank_ : axis]; }
  bool operator==(const Shape&) const = default;

  /// The number of elements, not of axes.
  Index size() const {
    Index count = 1;
    for (const Index extent : *this) count *= extent;
    return count;
  }

  friend std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
    stream << '[';
    for (int axis = 0; axis < shape.rank_; ++axis) stream << (axis > 0 ? ", " : "") << shape[axis];
    return stream << ']';
  }

 private:
  std::array<Index, WEFT_MAX_RANK> extents_{};
  int rank_ = 0;
};

/// Describes memory that the caller owns as an ABI tensor; with a name, as a record's field.
inline weft_value describe(Type type, const Shape& shape, int item_axis = -1, const char* name = nullptr,
                           const void* data = nullptr) {
  weft_value tensor{.data = const_cast<void*>(data), .name = name, .type = type, .rank = shape.rank()};
  tensor.item_axis = item_axis;
  std::copy(shape.begin(), shape.end(), tensor.shape);
  return tensor;
}

/// Describes `fields`, which the caller keeps alive, as a record.
inline weft_value describe(const char* record, std::span<const weft_value> fields) {
  return {.record = record,
          .fields = fields.data(),
          .field_count = static_cast<std::int32_t>(fields.size()),
          .type = WEFT_RECORD,
          .item_axis = -1};
}

}  // namespace weft

/// Ranges and spans must count a shape's axes, and so must not ask its size().
template <>
inline constexpr bool std::ranges::disable_sized_range<weft::Shape> = true;
