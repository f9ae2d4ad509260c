// Typed views of the values that a node is called with.
#pragma once

#include <weft/shape.hpp>

#include <Eigen/Core>

#include <functional>
#include <string_view>

namespace weft {

template <class T = float>
using Column = Eigen::Array<T, Eigen::Dynamic, 1>;
template <class T = float>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline constexpr weft_value absent_value{.name = "", .origin = "", .item_axis = -1};

/// A dense row-major tensor or a record of them. It is false if the port is unconnected or the gradient unwanted.
template <bool writable>
class View {
  template <class T>
  using Access = std::conditional_t<writable, T, const T>;

 public:
  View() = default;
  explicit View(const weft_value& value) : value_(value) {}

  explicit operator bool() const { return value().type != WEFT_ABSENT; }
  operator View<false>() const
    requires writable
  {
    return View<false>(value());
  }

  const weft_value& value() const { return value_; }
  std::string_view name() const { return value().name; }
  Type type() const { return static_cast<Type>(value().type); }
  int rank() const { return value().rank; }
  int item_axis() const { return value().item_axis; }
  Shape shape() const { return Shape(value()); }
  /// A negative axis counts from the end.
  Index extent(int axis) const { return value().shape[axis < 0 ? axis + rank() : axis]; }
  Index size() const { return product(0, rank()); }

  /// The number of elements in the axes [first, last).
  Index product(int first, int last) const {
    Index count = 1;
    for (int axis = first; axis < last; ++axis) count *= value().shape[axis];
    return count;
  }

  /// In a shape rule or an initialiser, whether the elements are known already.
  bool is_constant() const {
    if (!is_record()) return value().data != nullptr;
    return std::ranges::all_of(fields(), [](const weft_value& field) { return field.data != nullptr; });
  }

  template <class T = float>
  Access<T>* data() const {
    if (value().type != type_of<T>() || value().data == nullptr) refuse(type_of<T>());
    return static_cast<Access<T>*>(value().data);
  }
  template <class T = float>
  Access<T>& scalar() const {
    return *data<T>();
  }
  template <class T = float>
  std::span<Access<T>> span() const {
    return {data<T>(), static_cast<std::size_t>(size())};
  }
  /// All elements in one column.
  template <class T = float>
  Eigen::Map<Access<Column<T>>> array() const {
    return {data<T>(), size()};
  }
  /// All elements under one index of the first axis.
  template <class T = float>
  Eigen::Map<Access<Column<T>>> row(Index index) const {
    const Index length = product(1, rank());
    return {data<T>() + index * length, length};
  }
  /// The last axis as columns, and all others as rows.
  template <class T = float>
  Eigen::Map<Access<Matrix<T>>> matrix() const {
    return {data<T>(), product(0, rank() - 1), rank() > 0 ? extent(-1) : 1};
  }
  std::string_view text() const { return {data<char>(), static_cast<std::size_t>(size())}; }

  bool is_record() const { return value().type == WEFT_RECORD; }
  std::span<const weft_value> fields() const { return {value().fields, static_cast<std::size_t>(value().field_count)}; }
  /// A field by its place in the record, which costs no look-up.
  View field(int index) const { return View(index < value().field_count ? value().fields[index] : absent_value); }

  /// A field by name; false if there is none.
  View field(std::string_view name) const {
    for (const weft_value& candidate : fields()) {
      if (name == candidate.name) return View(candidate);
    }
    return {};
  }

  /// For messages: "target" is [2, 800] (from "outline")
  std::string description() const {
    const std::string what = is_record() ? weft::text("a ", value().record) : weft::text(shape());
    if (value().origin == nullptr) return weft::text('"', name(), "\" is ", what);
    return weft::text('"', name(), "\" is ", what, " (from \"", value().origin, "\")");
  }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] void refuse(Type wanted) const {
    const char* label = value().name != nullptr ? value().name : "";
    if (value().type == wanted)
      throw InputError("\"", label, "\" must be constant: it cannot depend on weights or batches");
    throw InputError("\"", label, "\" is ", type_name(value().type), ", not ", type_name(wanted));
  }

  // A copy would be too large to pass around; the engine keeps the value alive throughout the call.
  std::reference_wrapper<const weft_value> value_ = absent_value;
};

using ConstView = View<false>;
using MutableView = View<true>;

}  // namespace weft
