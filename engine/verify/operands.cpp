#include "engine/verify/operands.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/runtime/program.hpp"

namespace weft::engine {
namespace {

std::optional<std::string> difference(const Tensor& expected, const Tensor& actual, double tolerance) {
  if (expected.layout.type == WEFT_ABSENT || actual.layout.type == WEFT_ABSENT) return {};
  if (Shape(expected.layout) != Shape(actual.layout)) {
    return text(actual.label, " is ", Shape(actual.layout), ", not ", Shape(expected.layout));
  }
  if (expected.bytes == actual.bytes) return {};
  // The floor keeps a tensor that is zero but for rounding from being held to its own noise.
  double scale = 0.01;
  for (Index index = 0; index < expected.size(); ++index) {
    if (std::isfinite(expected.at(index))) scale = std::max(scale, std::abs(expected.at(index)));
  }
  const bool exact = expected.layout.type == WEFT_I32 || expected.layout.type == WEFT_U8;
  for (Index index = 0; index < expected.size(); ++index) {
    const double wanted = expected.at(index);
    const double found = actual.at(index);
    if (wanted == found || (std::isnan(wanted) && std::isnan(found))) continue;
    if (!exact && std::abs(wanted - found) <= tolerance * scale) continue;
    return fmt::format("{} is {:.9g}, not {:.9g}", actual.place_of(index), found, wanted);
  }
  return {};
}

}  // namespace

double Tensor::at(Index index) const {
  return scalar_of({.data = const_cast<std::byte*>(&bytes[index * element_bytes(layout.type)]), .type = layout.type});
}

std::span<float> Tensor::floats() {
  return {reinterpret_cast<float*>(bytes.data()), layout.type == WEFT_F32 ? bytes.size() / sizeof(float) : 0};
}

std::string Tensor::place_of(Index index) const {
  Shape position(layout);
  for (int along = layout.rank - 1; along >= 0; --along) {
    position[along] = index % layout.shape[along];
    index /= layout.shape[along];
  }
  return layout.rank == 0 ? label : text(label, " at ", position);
}

Operand operand_of(const weft_value& value, std::string_view kind) {
  Operand operand{value.name, value.origin, value.record};
  if (value.type == WEFT_ABSENT) return operand;
  const bool record = value.type == WEFT_RECORD;
  for (const weft_value& one : record ? std::span(value.fields, value.field_count) : std::span(&value, 1)) {
    Tensor& tensor = operand.tensors.emplace_back(Tensor{one, std::vector<std::byte>(bytes_of(one))});
    tensor.label = fmt::format("{} \"{}{}{}\"", kind, value.name, record ? "." : "", record ? one.name : "");
    if (one.data != nullptr) std::copy_n(static_cast<std::byte*>(one.data), tensor.bytes.size(), tensor.bytes.begin());
    tensor.layout.data = nullptr;
  }
  return operand;
}

std::vector<Operand> operands_of(const std::vector<weft_value>& values, std::string_view kind) {
  std::vector<Operand> list;
  for (const weft_value& value : values) list.push_back(operand_of(value, kind));
  return list;
}

Operand gradient_of(const Operand& operand) {
  Operand gradient = operand;
  for (Tensor& tensor : gradient.tensors) {
    if (tensor.constant || tensor.layout.type != WEFT_F32) tensor = {};
    std::ranges::fill(tensor.bytes, std::byte());
    tensor.label = "the gradient of " + tensor.label;
  }
  return gradient;
}

std::vector<Tensor*> tensors_of(std::vector<Operand>& list) {
  std::vector<Tensor*> all;
  for (Operand& operand : list) {
    for (Tensor& tensor : operand.tensors) {
      if (tensor.layout.type != WEFT_ABSENT) all.push_back(&tensor);
    }
  }
  return all;
}

std::optional<std::string> difference(const std::vector<Operand>& expected, const std::vector<Operand>& actual,
                                      double tolerance) {
  for (std::size_t index = 0; index < std::min(expected.size(), actual.size()); ++index) {
    const std::vector<Tensor>& wanted = expected[index].tensors;
    const std::vector<Tensor>& found = actual[index].tensors;
    for (std::size_t field = 0; field < std::min(wanted.size(), found.size()); ++field) {
      if (auto first = difference(wanted[field], found[field], tolerance)) return first;
    }
  }
  return {};
}

}  // namespace weft::engine
