#pragma once

#include <weft/shape.hpp>

#include <numeric>
#include <vector>

namespace simplicial {

using weft::Index;
/// The number of a vertex, edge, triangle, walk or sample.
using Id = std::int32_t;

/// The numbers 0 to count - 1, grouped by a key and ascending within each group.
struct Groups {
  template <class KeyOf>
  Groups(Index keys, Index count, const KeyOf& key_of) : starts(keys + 2), members(count) {
    for (Id item = 0; item < count; ++item) ++starts[key_of(item) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Id item = 0; item < count; ++item) members[starts[key_of(item) + 1]++] = item;
    starts.pop_back();
  }

  std::span<const Id> operator[](Index key) const {
    return {members.data() + starts[key], members.data() + starts[key + 1]};
  }

  std::vector<Id> starts, members;
};

/// A tensor of i32 as rows, each of which is an array or a struct of Ids.
template <class Row, class View>
std::span<const Row> rows_of(const View& tensor) {
  return {reinterpret_cast<const Row*>(tensor.template data<Id>()), static_cast<std::size_t>(tensor.extent(0))};
}

/// The reverse of rows_of: makes the next field of a record.
template <class Row, class Make>
void make_rows(const Make& record, const char* name, const std::vector<Row>& rows) {
  const std::span<Id> field = record.template field<Id>(name, {std::ssize(rows), sizeof(Row) / sizeof(Id)});
  std::ranges::copy(rows, reinterpret_cast<Row*>(field.data()));
}

}  // namespace simplicial
