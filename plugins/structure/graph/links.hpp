// The links of a graph, by compressed rows in both directions.
#pragma once

#include <weft/call.hpp>

namespace structure {

using weft::Index;

/// Node i's neighbours are ends[starts[i]] to ends[starts[i + 1] - 1], in ascending order.
struct Neighbours {
  Index count(Index node) const { return starts[node + 1] - starts[node]; }
  std::span<const std::int32_t> of(Index node) const { return ends.subspan(starts[node], count(node)); }

  std::span<const std::int32_t> starts, ends;
};

struct Links {
  static constexpr const char* record = "structure.links";

  /// `pairs` holds each link's source and target, all below `nodes`. A repeated link counts once.
  static void make(weft::Make record, Index nodes, std::span<const std::int32_t> pairs, bool directed);

  /// The spans are valid as long as the value is.
  explicit Links(weft::ConstView value);

  Index nodes() const { return std::ssize(leaving.starts) - 1; }

  Neighbours leaving, arriving;
};

}  // namespace structure
