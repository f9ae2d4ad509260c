// Numbers for the names of nodes, classes and series.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace structure {

/// Names are numbered from 0 as they are added. A whole number is the same name as "7" and as "7.0".
class Names {
 public:
  /// -1 for a name that was never added.
  std::int32_t find(std::string_view name) const;
  /// The name's number, new or not.
  std::int32_t add(std::string_view name);
  std::int32_t size() const { return static_cast<std::int32_t>(names_.size()); }
  const std::vector<std::string>& all() const { return names_; }

  /// Renumbers the names in ascending order if all are whole numbers, or if `words_too`. Returns each old number's new
  /// one.
  std::vector<std::int32_t> sort(bool words_too);

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> names_;
  /// Small whole numbers, as most large graphs have, are looked up by their value.
  std::vector<std::int32_t> by_value_;
  std::unordered_map<std::string, std::int32_t, Hash, std::equal_to<>> by_text_;
};

}  // namespace structure
