// Values as the engine owns them.
#pragma once

#include <weft/shape.hpp>

#include <forward_list>
#include <string>
#include <vector>

#include "engine/plugin/buffer.hpp"

namespace weft::engine {

std::size_t bytes_of(const weft_value& tensor);

/// "f32", or a record's type.
std::string type_of(const weft_value& value);

/// "f32 [2, 1000]", or a record's type and its fields.
std::string summary_of(const weft_value& value);

/// One tensor, the fields of a record, or a node's list of weights. A tensor without data is only a layout.
class Value {
 public:
  Value() = default;
  /// `record` is the record's type, or empty.
  explicit Value(const std::string& record);
  Value(Value&&) = default;
  Value& operator=(Value&&) = default;

  /// Shares the elements of `value`, which must outlive the result.
  static Value borrow(const weft_value& value);

  /// Adds a tensor of this layout and name, with a copy of its data if it has any. Throws InputError for a layout
  /// that is invalid.
  void add(const weft_value& tensor);
  /// Gives zeroed memory to each tensor that has none. Throws InputError for one that is too large.
  void allocate();

  bool is_record() const { return record_ != nullptr; }
  const char* record() const { return record_; }
  const std::vector<weft_value>& tensors() const { return tensors_; }
  weft_values list() const { return {tensors_.data(), std::ssize(tensors_)}; }
  /// The tensor or the record, as a node sees it.
  weft_value view() const;

 private:
  const char* keep(std::string name);

  const char* record_ = nullptr;
  std::vector<weft_value> tensors_;
  std::forward_list<std::string> names_;
  std::vector<Buffer> storage_;
};

}  // namespace weft::engine
