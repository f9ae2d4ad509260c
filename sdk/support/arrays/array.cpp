#include "weft/support/array.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "weft/error.hpp"
#include "weft/support/strings.hpp"

namespace weft {
namespace {

template <class Visitor>
void visit_type(Array::Type type, Visitor visitor) {
  switch (type) {
    case Array::Type::f32:
      return visitor(float{});
    case Array::Type::f64:
      return visitor(double{});
    case Array::Type::i32:
      return visitor(std::int32_t{});
    case Array::Type::u8:
      return visitor(std::uint8_t{});
  }
}

template <class To>
bool holds(double value) {
  using Limits = std::numeric_limits<To>;
  const bool in_range = value >= Limits::lowest() && value <= Limits::max();
  return Limits::is_integer ? in_range && value == std::floor(value) : in_range || !std::isfinite(value);
}

}  // namespace

std::size_t element_size(Array::Type type) {
  std::size_t size = 0;
  visit_type(type, [&](auto element) { size = sizeof element; });
  return size;
}

Array Array::zeros(Type type, std::vector<std::int64_t> shape) {
  Array array{type, std::move(shape), {}};
  array.bytes.resize(array.size() * element_size(type));
  return array;
}

std::size_t Array::size() const {
  std::size_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  return count;
}

void Array::require(Type wanted) const {
  if (type != wanted) throw std::logic_error("an array was read as another type than it has");
}

Array Array::converted(Type to, const std::string& name) const {
  if (to == type) return *this;
  Array result = zeros(to, shape);
  visit_type(type, [&]<class From>(From) {
    visit_type(to, [&]<class To>(To) {
      std::ranges::transform(values<From>(), result.values<To>().begin(), [&](From value) {
        if (!holds<To>(value)) {
          throw InputError(name, ": the value ", exact_number(static_cast<double>(value)), " does not fit a ",
                           8 * sizeof(To), "-bit ", std::is_integral_v<To> ? "whole number" : "float");
        }
        return static_cast<To>(value);
      });
    });
  });
  return result;
}

Array permute_axes(const Array& array, const std::vector<std::size_t>& order) {
  const std::size_t rank = order.size(), size = element_size(array.type);
  std::vector<std::int64_t> shape(rank), index(rank);
  std::vector<std::size_t> old_strides(rank), strides(rank);
  for (std::size_t axis = rank, stride = size; axis-- > 0; stride *= array.shape[axis]) old_strides[axis] = stride;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    shape[axis] = array.shape[order[axis]];
    strides[axis] = old_strides[order[axis]];
  }
  Array result = Array::zeros(array.type, shape);
  result.stored_size = array.stored_size;
  const auto copy_elements = [&]<class Element>(Element) {
    const char* from = array.bytes.data();
    char* to = result.bytes.data();
    for (std::size_t offset = 0, left = result.size(); left > 0; --left, to += sizeof(Element)) {
      std::memcpy(to, from + offset, sizeof(Element));
      for (std::size_t axis = rank; axis-- > 0; index[axis] = 0) {
        offset += strides[axis];
        if (++index[axis] < shape[axis]) break;
        offset -= strides[axis] * shape[axis];
      }
    }
  };
  size == 1 ? copy_elements(char{}) : size == 4 ? copy_elements(float{}) : copy_elements(double{});
  return result;
}

Array transposed(const Array& array) {
  std::vector<std::size_t> reversed(array.shape.size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return permute_axes(array, reversed);
}

const Array* find_array(const std::vector<NamedArray>& arrays, std::string_view name) {
  const auto found = std::ranges::find(arrays, name, &NamedArray::name);
  return found == arrays.end() ? nullptr : &found->array;
}

std::string extents_text(std::span<const std::int64_t> shape) {
  std::string list;
  for (const std::int64_t extent : shape) list += (list.empty() ? "" : ", ") + std::to_string(extent);
  return "[" + list + "]";
}

}  // namespace weft
