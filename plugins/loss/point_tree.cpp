#include "point_tree.hpp"

namespace loss {
namespace {

/// std::nth_element, but mostly without branches on the data, which are mispredicted half of the time.
template <class Item>
void split_at(Item* first, Item* middle, Item* last, int axis) {
  const auto key = [axis](const Item& item) { return item.coordinates[axis]; };
  for (int rounds = 0; last - first > 3 && rounds < 24; ++rounds) {
    const Index quarter = (last - first) / 4;
    const float a = key(first[quarter]), b = key(*middle), c = key(last[-1 - quarter]);
    const float pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    const auto partition = [&](float bound) {
      Item* boundary = first;
      // Comparing a run of items before moving any keeps each load from waiting for the last comparison.
      for (Index done = 0; done < last - first; done += 64) {
        std::uint64_t below = 0;
        for (Index at = std::min<Index>(64, last - first - done) - 1; at >= 0; --at) {
          below = 2 * below + (key(first[done + at]) < bound ? 1 : 0);
        }
        for (; below != 0; below &= below - 1) std::swap(first[done + std::countr_zero(below)], *boundary++);
      }
      return boundary;
    };
    Item* boundary = partition(pivot);
    if (boundary == first) {
      boundary = partition(std::nextafter(pivot, std::numeric_limits<float>::infinity()));
      if (boundary >= middle) return;
    }
    if (boundary == middle) return;
    (boundary < middle ? first : last) = boundary;
  }
  std::ranges::nth_element(first, middle, last, {}, key);
}

}  // namespace

void check_points(weft::ConstView points) {
  if (points.extent(0) < 2 || points.extent(0) > 3 || points.extent(1) < 1 || points.extent(1) > INT32_MAX) {
    throw weft::InputError(points.description(), " but must be [2, points] or [3, points]");
  }
}

// The leaves, then as much again for the items that are sorted, then the nodes.
Index PointTree::leaves_of_memory(Index count) {
  static_assert(sizeof(Leaf) == simd::width * sizeof(Item) && sizeof(Leaf) >= 2 * sizeof(Node));
  return 3 * ((count + simd::width - 1) / simd::width);
}

PointTree::PointTree(Points points, Leaf* memory) : count_(points.count), leaves_(memory) {
  Item* items = new (memory + leaf_count()) Item[leaf_count() * simd::width];
  nodes_ = new (memory + 2 * leaf_count()) Node[2 * leaf_count()];
  for (std::int32_t point = 0; point < count_; ++point) {
    items[point] = {{points.at(0, point), points.at(1, point), points.at(2, point)}, point};
  }
  build(0, 0, leaf_count(), items);
}

/// Returns the next free node.
std::int32_t PointTree::build(std::int32_t node, Index first_leaf, Index last_leaf, Item* items) {
  Item *first = items + first_leaf * simd::width, *last = items + std::min(count_, last_leaf * simd::width);
  // The fourth element is the item's number, and is ignored.
  Eigen::Array4f low = Eigen::Array4f::Map(first->coordinates.data()), high = low;
  for (const Item* item = first; item < last; ++item) {
    low = low.min(Eigen::Array4f::Map(item->coordinates.data()));
    high = high.max(Eigen::Array4f::Map(item->coordinates.data()));
  }
  nodes_[node] = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}, -1, static_cast<std::int32_t>(first_leaf)};
  if (last_leaf - first_leaf == 1) {
    for (Index lane = 0; lane < simd::width; ++lane) {
      const Item& item = first[std::min(lane, last - first - 1)];
      for (int axis = 0; axis < 3; ++axis) leaves_[first_leaf].coordinates[axis][lane] = item.coordinates[axis];
      leaves_[first_leaf].numbers[lane] = item.number;
    }
    return node + 1;
  }
  const Index middle = (first_leaf + last_leaf) / 2;
  (high - low).head<3>().maxCoeff(&nodes_[node].axis);
  split_at(first, items + middle * simd::width, last, nodes_[node].axis);
  nodes_[node].next = build(node + 1, first_leaf, middle, items);
  return build(nodes_[node].next, middle, last_leaf, items);
}

PointTree::Nearest PointTree::nearest(const Leaf& queries) const {
  Nearest best{simd::broadcast(std::numeric_limits<float>::infinity()), {}};
  search(queries, best.squared_distance, [&](const Leaf& leaf, Index) {
    Nearest found = best;
    for (Index lane = 0; lane < simd::width; ++lane) {
      const Lanes squared = queries.squared_distance(leaf, lane);
      found.number = squared < found.squared_distance ? IntLanes{} + leaf.numbers[lane] : found.number;
      found.squared_distance = simd::min(squared, found.squared_distance);
    }
    best = found;
  });
  return best;
}

}  // namespace loss
