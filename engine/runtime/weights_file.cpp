#include "engine/runtime/weights_file.hpp"

#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <cstring>

namespace weft::engine {
namespace {

constexpr const char* version_key = "weft_weights";
constexpr const char* version = "1";

Array::Type array_type(const weft_value& tensor) {
  constexpr std::array types{Array::Type::f32, Array::Type::f64, Array::Type::i32, Array::Type::u8};
  return types.at(tensor.type - WEFT_F32);
}

std::map<std::string_view, const Array*> by_name(const Safetensors& stored) {
  std::map<std::string_view, const Array*> arrays;
  for (const NamedArray& one : stored.arrays) arrays[one.name] = &one.array;
  return arrays;
}

bool is_in_groups(std::string_view tensor, const std::vector<Reference>& groups) {
  return groups.empty() || belongs_to(tensor.substr(0, tensor.find('.')), groups);
}

}  // namespace

Safetensors store(const std::vector<NamedTensor>& tensors) {
  Safetensors stored{.metadata = {{version_key, version}}};
  for (const auto& [name, tensor] : tensors) {
    stored.arrays.push_back({name,
                             {array_type(tensor),
                              {tensor.shape, tensor.shape + tensor.rank},
                              std::string(static_cast<const char*>(tensor.data), bytes_of(tensor))}});
  }
  return stored;
}

Safetensors read_weights(const std::filesystem::path& file) {
  Safetensors stored = parse_safetensors(read_file(file), file.string());
  // Other programs' files have no version, and are welcome.
  if (const auto found = stored.metadata.find(version_key);
      found != stored.metadata.end() && found->second != version) {
    throw InputError(file.string(), ": these weights are of version ", in_quotes(found->second),
                     ", and this Weft reads version ", version);
  }
  return stored;
}

void require_fit(const Safetensors& stored, const std::vector<NamedTensor>& tensors, const std::string& name,
                 const std::vector<Reference>& groups) {
  std::map<std::string_view, const Array*> arrays = by_name(stored);
  std::vector<std::string> misfits;
  for (const auto& [weight, tensor] : tensors) {
    const auto found = arrays.extract(weight);
    if (!found) {
      misfits.push_back(text('"', weight, "\" is not in the file"));
    } else if (!std::ranges::equal(found.mapped()->shape, Shape(tensor))) {
      misfits.push_back(text('"', weight, "\" is ", extents_text(found.mapped()->shape), " in the file but ",
                             Shape(tensor), " here"));
    }
  }
  for (const auto& [weight, array] : arrays) {
    if (is_in_groups(weight, groups)) misfits.push_back(in_quotes(weight) + " is in the file but not in the pipeline");
  }
  if (misfits.empty()) return;
  constexpr std::size_t most_listed = 5;
  std::string message = name + ": the weights do not fit; were they trained with other vars?";
  for (std::size_t index = 0; index < std::min(misfits.size(), most_listed); ++index)
    message += "\n  " + misfits[index];
  if (misfits.size() > most_listed) message += text("\n  and ", misfits.size() - most_listed, " more");
  throw InputError(message);
}

void load(const Safetensors& stored, const std::vector<NamedTensor>& tensors) {
  const std::map<std::string_view, const Array*> arrays = by_name(stored);
  for (const auto& [name, tensor] : tensors) {
    std::memcpy(tensor.data, arrays.at(name)->converted(array_type(tensor), name).bytes.data(), bytes_of(tensor));
  }
}

}  // namespace weft::engine
