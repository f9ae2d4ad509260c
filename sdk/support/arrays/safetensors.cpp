#include "weft/support/safetensors.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "arrays/stored.hpp"
#include "weft/error.hpp"
#include "weft/support/strings.hpp"

namespace weft {
namespace {

using nlohmann::json;

constexpr std::size_t length_size = 8;
constexpr std::size_t header_limit = 16 << 20;
constexpr const char* metadata_key = "__metadata__";

struct NamedType {
  std::string_view name;
  StoredType type;
};

constexpr NamedType types[] = {{"F64", {StoredType::floating, 8}},         {"F32", {StoredType::floating, 4}},
                               {"F16", {StoredType::floating, 2}},         {"BF16", {StoredType::brain_float, 2}},
                               {"I64", {StoredType::signed_integer, 8}},   {"I32", {StoredType::signed_integer, 4}},
                               {"I16", {StoredType::signed_integer, 2}},   {"I8", {StoredType::signed_integer, 1}},
                               {"U64", {StoredType::unsigned_integer, 8}}, {"U32", {StoredType::unsigned_integer, 4}},
                               {"U16", {StoredType::unsigned_integer, 2}}, {"U8", {StoredType::unsigned_integer, 1}},
                               {"BOOL", {StoredType::unsigned_integer, 1}}};

struct Entry {
  std::string name;
  StoredType type;
  std::vector<std::int64_t> shape, offsets;
};

std::vector<std::int64_t> counts_at(const json& entry, const char* key, const std::string& place) {
  const auto list = entry.find(key);
  const auto is_count = [](const json& value) { return value.is_number_unsigned(); };
  if (list == entry.end() || !list->is_array() || !std::all_of(list->begin(), list->end(), is_count)) {
    throw InputError(place, ": \"", key, "\" must be a list of whole numbers");
  }
  return list->get<std::vector<std::int64_t>>();
}

Entry parse_entry(const std::string& key, const json& entry, const std::string& place) {
  const auto dtype = entry.find("dtype");
  const std::string type_name = dtype != entry.end() && dtype->is_string() ? dtype->get<std::string>() : "";
  const auto* type = std::ranges::find(types, type_name, &NamedType::name);
  if (type == std::end(types)) throw InputError(place, ": cannot read the dtype ", in_quotes(type_name));
  Entry parsed{key, type->type, counts_at(entry, "shape", place), counts_at(entry, "data_offsets", place)};
  if (parsed.offsets.size() != 2) throw InputError(place, ": \"data_offsets\" must be a beginning and an end");
  return parsed;
}

}  // namespace

std::string serialise_safetensors(const Safetensors& contents) {
  // Wider elements come first, which keeps every array aligned for readers that map the file.
  std::vector<const NamedArray*> order;
  for (const NamedArray& named : contents.arrays) order.push_back(&named);
  std::ranges::stable_sort(order, std::greater{}, [](const auto* named) { return element_size(named->array.type); });

  json header = json::object();
  if (!contents.metadata.empty()) header[metadata_key] = contents.metadata;
  std::size_t size = 0;
  for (const NamedArray* named : order) {
    if (header.contains(named->name)) throw std::logic_error("two arrays are called " + in_quotes(named->name));
    const Array& array = named->array;
    header[named->name] = {{"dtype", std::ranges::find(types, stored_type_of(array.type), &NamedType::type)->name},
                           {"shape", array.shape},
                           {"data_offsets", {size, size + array.bytes.size()}}};
    size += array.bytes.size();
  }
  std::string description = header.dump(-1, ' ', false, json::error_handler_t::replace);
  description.resize((description.size() + 7) / 8 * 8, ' ');
  const std::uint64_t length = description.size();
  std::string bytes(reinterpret_cast<const char*>(&length), length_size);
  bytes.reserve(length_size + length + size);
  bytes += description;
  for (const NamedArray* named : order) bytes += named->array.bytes;
  return bytes;
}

Safetensors parse_safetensors(std::string_view bytes, const std::string& name) {
  if (bytes.size() <= length_size || bytes[length_size] != '{') throw InputError(name, ": is not a safetensors file");
  const std::uint64_t length = read_unsigned(bytes.substr(0, length_size));
  if (length > bytes.size() - length_size)
    throw InputError(name, ": is cut short: its header needs ", length, " bytes");
  if (length > header_limit) throw InputError(name, ": the header is above the limit of ", byte_size(header_limit));
  const json header = json::parse(bytes.substr(length_size, length), nullptr, false);
  if (!header.is_object()) throw InputError(name, ": the safetensors header is not valid JSON");

  Safetensors contents;
  std::vector<Entry> entries;
  for (const auto& [key, entry] : header.get_ref<const json::object_t&>()) {
    if (key != metadata_key) {
      entries.push_back(parse_entry(key, entry, name + ": array " + in_quotes(key)));
      continue;
    }
    for (const auto& item : entry.items()) {
      if (!item.value().is_string()) throw InputError(name, ": the metadata ", in_quotes(item.key()), " is not text");
      contents.metadata[item.key()] = item.value().get<std::string>();
    }
  }
  std::ranges::stable_sort(entries, {}, &Entry::offsets);

  // The format forbids gaps and overlaps, so the arrays never take more memory than a small multiple of the file.
  const std::string_view data = bytes.substr(length_size + length);
  std::int64_t covered = 0;
  for (Entry& entry : entries) {
    const std::string place = name + ": array " + in_quotes(entry.name);
    const std::int64_t begin = entry.offsets[0], end = entry.offsets[1];
    if (begin != covered || end < begin) throw InputError(place, ": its data does not follow the array before it");
    if (end > std::ssize(data)) throw InputError(place, ": the file is cut short by ", end - data.size(), " bytes");
    contents.arrays.push_back(
        {entry.name, decode_array(entry.type, entry.shape, data.substr(begin, end - begin), place)});
    covered = end;
  }
  if (covered != std::ssize(data)) throw InputError(name, ": ", data.size() - covered, " bytes belong to no array");
  return contents;
}

}  // namespace weft
