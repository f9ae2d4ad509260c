#include "links.hpp"

#include <numeric>

namespace structure {
namespace {

/// Groups the links by their end number `side`, or by both ends.
void make_neighbours(weft::Make record, const std::string& name, Index nodes, std::span<const std::int32_t> pairs,
                     std::size_t side, bool both) {
  const std::size_t step = both ? 1 : 2;
  std::vector<std::int32_t> starts(nodes + 1);
  for (std::size_t at = side; at < pairs.size(); at += step) ++starts[pairs[at]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> ends(starts.back());
  for (std::size_t at = side; at < pairs.size(); at += step) ends[--starts[pairs[at]]] = pairs[at ^ 1];
  std::int32_t kept = 0;
  for (Index node = 0; node < nodes; ++node) {
    const std::span<std::int32_t> own(ends.begin() + std::exchange(starts[node], kept),
                                      ends.begin() + starts[node + 1]);
    std::ranges::sort(own);
    for (const std::int32_t end : own) {
      if (kept == starts[node] || ends[kept - 1] != end) ends[kept++] = end;
    }
  }
  starts.back() = kept;
  record.copy_field((name + "_starts").c_str(), starts);
  record.copy_field(name.c_str(), std::span(ends).first(kept));
}

Neighbours neighbours(weft::ConstView value, int first_field) {
  return {value.field(first_field).span<std::int32_t>(), value.field(first_field + 1).span<std::int32_t>()};
}

}  // namespace

void Links::make(weft::Make record, Index nodes, std::span<const std::int32_t> pairs, bool directed) {
  if (pairs.size() > INT32_MAX) throw weft::InputError("a graph has at most ", INT32_MAX / 2, " links");
  make_neighbours(record, "targets", nodes, pairs, 0, !directed);
  if (directed) make_neighbours(record, "sources", nodes, pairs, 1, false);
}

Links::Links(weft::ConstView value)
    : leaving(neighbours(value, 0)), arriving(neighbours(value, value.field(2) ? 2 : 0)) {}

}  // namespace structure
