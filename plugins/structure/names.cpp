#include "names.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>

namespace structure {
namespace {

constexpr std::int64_t small_limit = 1 << 24;

/// The value of a whole number without leading zeros. `name` loses any ".0".
std::optional<std::int64_t> whole_number(std::string_view& name) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), value);
  if (error != std::errc()) return {};
  const std::string_view digits(name.data(), end), rest = name.substr(digits.size());
  if ((digits.size() > 1 && digits[0] == '0') || digits.starts_with("-0")) return {};
  if (!rest.empty() && (rest[0] != '.' || rest.find_first_not_of('0', 1) != std::string_view::npos)) return {};
  name = digits;
  return value;
}

bool is_small(std::optional<std::int64_t> value) { return value && *value >= 0 && *value < small_limit; }

}  // namespace

std::int32_t Names::find(std::string_view name) const {
  if (const auto value = whole_number(name); is_small(value))
    return *value < std::ssize(by_value_) ? by_value_[*value] : -1;
  const auto known = by_text_.find(name);
  return known == by_text_.end() ? -1 : known->second;
}

std::int32_t Names::add(std::string_view name) {
  if (const std::int32_t known = find(name); known >= 0) return known;
  if (const auto value = whole_number(name); is_small(value)) {
    if (*value >= std::ssize(by_value_)) by_value_.resize(*value + 1, -1);
    by_value_[*value] = size();
  } else {
    by_text_.emplace(name, size());
  }
  names_.emplace_back(name);
  return size() - 1;
}

std::vector<std::int32_t> Names::sort(bool words_too) {
  std::vector<std::int32_t> order(size()), renumbered(size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::int64_t> values;
  for (std::string_view name : names_) {
    if (const auto value = whole_number(name)) values.push_back(*value);
  }
  if (values.size() == names_.size()) {
    std::ranges::sort(order, {}, [&](std::int32_t number) { return values[number]; });
  } else if (words_too) {
    std::ranges::sort(order, {}, [&](std::int32_t number) { return std::string_view(names_[number]); });
  }
  Names sorted;
  for (const std::int32_t number : order) renumbered[number] = sorted.add(names_[number]);
  *this = std::move(sorted);
  return renumbered;
}

}  // namespace structure
