// The values of a call as plain copies, which checks change and compare freely.
#pragma once

#include <optional>

#include "engine/compile/plan.hpp"

namespace weft::engine {

struct Tensor {
  /// Without data. A field that has no gradient has the type WEFT_ABSENT.
  weft_value layout{.name = "", .item_axis = -1};
  std::vector<std::byte> bytes;
  /// As messages name it: `input "xy"`.
  std::string label;
  /// The axis that shards cut, or -1.
  int axis = -1;
  /// Known when the shape rule runs.
  bool constant = false;

  Index size() const { return layout.type == WEFT_ABSENT ? 0 : Shape(layout).size(); }
  double at(Index index) const;
  /// Empty unless the elements are f32.
  std::span<float> floats();
  std::span<const float> floats() const { return const_cast<Tensor&>(*this).floats(); }
  /// `input "xy" at [1, 4]`
  std::string place_of(Index index) const;
};

/// A tensor or a record. Without tensors it is absent.
struct Operand {
  const char* name = "";
  const char* origin = nullptr;
  const char* record = nullptr;
  std::vector<Tensor> tensors;
};

/// Indexed by List.
using Operands = std::array<std::vector<Operand>, list_count>;

/// A copy of `value`, with zeros where it has no data. `kind` is "input", "weight" ...
Operand operand_of(const weft_value& value, std::string_view kind);
std::vector<Operand> operands_of(const std::vector<weft_value>& values, std::string_view kind);

/// Zeroed gradients for the f32 tensors of `operand` that are not constant.
Operand gradient_of(const Operand& operand);

/// Those that are not absent.
std::vector<Tensor*> tensors_of(std::vector<Operand>& list);

/// Describes the first element of `actual` that is further from `expected` than `tolerance` times the largest there.
/// Only tensors that both have are compared.
std::optional<std::string> difference(const std::vector<Operand>& expected, const std::vector<Operand>& actual,
                                      double tolerance);

}  // namespace weft::engine
