#include "complex/vertex_names.hpp"

#include <charconv>

namespace simplicial {
namespace {

std::optional<std::int64_t> whole_number(std::string_view name) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc()) return std::nullopt;
  const std::string_view rest = name.substr(end - name.data());
  if (rest.empty() ||
      ((rest[0] == '.' || rest[0] == ',') && rest.find_first_not_of('0', 1) == std::string_view::npos)) {
    return number;
  }
  // NumPy's savetxt writes 17 as 1.700000000000000000e+01.
  double value = 0;
  const char* last = name.data() + name.size();
  const bool scientific = rest[0] == '.' && std::from_chars(name.data(), last, value).ptr == last;
  if (!scientific || value != std::floor(value) || std::abs(value) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

}  // namespace

VertexNames::VertexNames(const Complex& complex) {
  for (Id vertex = 0; vertex < complex.vertex_count(); ++vertex) add(complex.name(vertex));
}

Id VertexNames::find(std::string_view name) const {
  const auto in = [](const auto& map, const auto& key) {
    const auto found = map.find(key);
    return found == map.end() ? -1 : found->second;
  };
  const std::optional<std::int64_t> number = whole_number(name);
  return number ? in(by_number_, *number) : in(by_text_, std::string(name));
}

Id VertexNames::add(std::string_view name) {
  const auto next = static_cast<Id>(names.size());
  const std::optional<std::int64_t> number = whole_number(name);
  const Id vertex = number ? by_number_.try_emplace(*number, next).first->second
                           : by_text_.try_emplace(std::string(name), next).first->second;
  if (vertex == next) names.emplace_back(name);
  return vertex;
}

std::vector<Id> VertexNames::sorted() const {
  std::vector<Id> order;
  const auto append = [&]<class Key>(const std::unordered_map<Key, Id>& map) {
    std::vector<std::pair<Key, Id>> entries(map.begin(), map.end());
    std::ranges::sort(entries);
    for (const auto& entry : entries) order.push_back(entry.second);
  };
  append(by_number_);
  append(by_text_);
  return order;
}

}  // namespace simplicial
