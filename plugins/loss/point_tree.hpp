// A k-d tree that is searched for a whole vector of nearby queries at once. Unlike nanoflann's, it lives in memory that
// it is lent, so a training step can rebuild it without allocating.
#pragma once

#include <weft/call.hpp>
#include <weft/lanes.hpp>

namespace loss {

namespace simd = weft::simd;
using simd::IntLanes;
using simd::Lanes;
using weft::Index;

/// A [dimensions, count] tensor of 2 or 3 dimensions.
struct Points {
  Points(const float* coordinates, Index dimensions, Index count)
      : coordinates(coordinates), dimensions(dimensions), count(count) {}
  Points(weft::ConstView view) : Points(view.data(), view.extent(0), view.extent(1)) {}

  float at(Index axis, Index point) const { return axis < dimensions ? coordinates[axis * count + point] : 0; }

  const float* coordinates;
  Index dimensions, count;
};

/// Refuses a tensor that is not [2 or 3, at least 1].
void check_points(weft::ConstView points);

class PointTree {
 public:
  /// One vector of points that lie together. The last leaf is filled up with copies of its last point.
  struct Leaf {
    std::array<Lanes, 3> coordinates;
    IntLanes numbers;

    Lanes squared_distance(const Leaf& other, Index lane) const {
      const Lanes x = coordinates[0] - other.coordinates[0][lane], y = coordinates[1] - other.coordinates[1][lane],
                  z = coordinates[2] - other.coordinates[2][lane];
      return x * x + y * y + z * z;
    }
  };

  /// The memory that a tree of `count` points needs.
  static Index leaves_of_memory(Index count);

  PointTree() = default;
  /// The points must be finite.
  PointTree(Points points, Leaf* memory);

  Index leaf_count() const { return (count_ + simd::width - 1) / simd::width; }
  const Leaf& leaf(Index index) const { return leaves_[index]; }
  Index points_in(Index leaf) const { return std::min(simd::width, count_ - leaf * simd::width); }

  /// Calls `visit(leaf, points in it)` for each leaf that may hold a point within the root of `squared_reach` of some
  /// query, the nearer first. The visitor may lower `squared_reach`.
  template <class Visitor>
  void search(const Leaf& queries, const Lanes& squared_reach, const Visitor& visit) const {
    std::array<std::int32_t, 64> pending;
    pending[0] = 0;
    for (int count = 1; count > 0;) {
      const Node& node = nodes_[pending[--count]];
      if (!node.reaches(queries, squared_reach)) continue;
      if (node.axis < 0) {
        visit(leaves_[node.next], points_in(node.next));
        continue;
      }
      const auto lower = static_cast<std::int32_t>(&node - nodes_) + 1;
      const bool upper_first = queries.coordinates[node.axis][simd::width / 2] > nodes_[lower].high[node.axis];
      pending[count++] = upper_first ? lower : node.next;
      pending[count++] = upper_first ? node.next : lower;
    }
  }

  struct Nearest {
    Lanes squared_distance;
    IntLanes number;
  };
  Nearest nearest(const Leaf& queries) const;

 private:
  /// The lower child follows its parent, and `next` is the upper one. With `axis` -1, `next` is a leaf.
  struct Node {
    std::array<float, 3> low, high;
    std::int32_t axis, next;

    bool reaches(const Leaf& queries, Lanes squared_reach) const {
      Lanes sum{};
      for (int k = 0; k < 3; ++k) {
        const Lanes x = queries.coordinates[k];
        const Lanes gap = x - simd::min(simd::max(x, simd::broadcast(low[k])), simd::broadcast(high[k]));
        sum += gap * gap;
      }
      return Eigen::internal::predux_any(std::bit_cast<simd::Packet>(sum < squared_reach));
    }
  };
  struct alignas(16) Item {
    std::array<float, 3> coordinates;
    std::int32_t number;
  };

  std::int32_t build(std::int32_t node, Index first_leaf, Index last_leaf, Item* items);

  Index count_ = 0;
  Leaf* leaves_ = nullptr;
  Node* nodes_ = nullptr;
};

/// Calls `body(leaf of queries, points in it)` for all of the tree, on several threads if there is enough to do.
template <class Body>
void for_each_leaf(const weft::Call& call, const PointTree& tree, Index grain, const Body& body) {
  call.parallel_for(tree.leaf_count(), std::max<Index>(1, grain / simd::width), [&](Index begin, Index end) {
    for (Index leaf = begin; leaf < end; ++leaf) body(tree.leaf(leaf), tree.points_in(leaf));
  });
}

}  // namespace loss
