#pragma once

#include <optional>
#include <unordered_map>

#include "complex/complex.hpp"

namespace simplicial {

/// Numbers vertices by their names. Spellings of one whole number, such as 7, 07 and 7.0, are one name.
class VertexNames {
 public:
  VertexNames() = default;
  explicit VertexNames(const Complex& complex);

  /// -1 if there is none.
  Id find(std::string_view name) const;
  /// The vertex of that name, which is the next one if the name is new.
  Id add(std::string_view name);

  /// The vertices with whole numbers ascending, and then the others alphabetically.
  std::vector<Id> sorted() const;

  std::vector<std::string> names;

 private:
  std::unordered_map<std::int64_t, Id> by_number_;
  std::unordered_map<std::string, Id> by_text_;
};

}  // namespace simplicial
