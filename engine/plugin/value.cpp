#include "engine/plugin/value.hpp"

#include <cstring>

namespace weft::engine {
namespace {

void require_memory_for(const weft_value& tensor, double bytes) {
  if (bytes > memory_limit()) require_memory(bytes, text("a tensor of the shape ", Shape(tensor)));
}

}  // namespace

std::size_t bytes_of(const weft_value& tensor) { return Shape(tensor).size() * element_bytes(tensor.type); }

std::string type_of(const weft_value& value) {
  return value.type == WEFT_RECORD ? value.record : type_name(value.type);
}

std::string summary_of(const weft_value& value) {
  if (value.type != WEFT_RECORD) return text(type_name(value.type), ' ', Shape(value));
  std::string fields;
  for (const weft_value& field : std::span(value.fields, value.field_count)) {
    fields += text(fields.empty() ? "" : ", ", field.name, ' ', Shape(field));
  }
  return text(value.record, " {", fields, '}');
}

Value::Value(const std::string& record) {
  if (!record.empty()) record_ = keep(record);
}

const char* Value::keep(std::string name) { return names_.emplace_front(std::move(name)).c_str(); }

Value Value::borrow(const weft_value& value) {
  const bool record = value.type == WEFT_RECORD;
  Value borrowed(record ? value.record : "");
  if (record) {
    borrowed.tensors_.assign(value.fields, value.fields + value.field_count);
  } else {
    borrowed.tensors_.push_back(value);
  }
  // Null data means "not known yet", but an empty vector's elements are known.
  static const double nothing = 0;
  for (weft_value& tensor : borrowed.tensors_) {
    if (bytes_of(tensor) == 0) tensor.data = const_cast<double*>(&nothing);
  }
  return borrowed;
}

void Value::add(const weft_value& tensor) {
  if (tensor.type < WEFT_F32 || tensor.type > WEFT_U8 || tensor.rank < 0 || tensor.rank > WEFT_MAX_RANK ||
      tensor.item_axis >= tensor.rank) {
    throw std::logic_error("it declares a tensor with an invalid type, rank or item axis");
  }
  auto bytes = static_cast<double>(element_bytes(tensor.type));
  for (const Index extent : Shape(tensor)) {
    if (extent < 0) throw InputError("a tensor cannot have the shape ", Shape(tensor));
    bytes *= static_cast<double>(std::max<Index>(extent, 1));
  }
  // A layout may exceed memory, if only shards of it ever exist; but sums of sizes must not overflow.
  if (bytes > 0x1p48) require_memory_for(tensor, bytes);
  weft_value& added = tensors_.emplace_back(
      describe(static_cast<Type>(tensor.type), Shape(tensor), tensor.item_axis, keep(tensor.name ? tensor.name : "")));
  if (tensor.data != nullptr) {
    added.data = storage_.emplace_back(bytes_of(added)).data();
    std::memcpy(added.data, tensor.data, bytes_of(added));
  }
}

void Value::allocate() {
  for (weft_value& tensor : tensors_) {
    if (tensor.data != nullptr) continue;
    require_memory_for(tensor, static_cast<double>(bytes_of(tensor)));
    tensor.data = storage_.emplace_back(bytes_of(tensor)).data();
  }
}

weft_value Value::view() const {
  if (is_record()) return describe(record_, tensors_);
  return tensors_.empty() ? weft_value{.item_axis = -1} : tensors_.front();
}

}  // namespace weft::engine
