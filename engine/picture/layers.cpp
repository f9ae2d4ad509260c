#include "engine/picture/layers.hpp"

#include <algorithm>
#include <climits>

namespace weft::engine {
namespace {

constexpr double gap = 16;
constexpr int ordering_sweeps = 8;
constexpr int straightening_sweeps = 12;

/// Each box as high as it can be; but one with a single source or none sinks to just above its first reader.
void assign_layers(const Diagram& diagram, std::vector<Vertex>& vertices) {
  const int count = static_cast<int>(diagram.boxes.size());
  for (int box = 0; box < count; ++box) {
    for (const int source : diagram.boxes[box].sources) {
      vertices[box].layer = std::max(vertices[box].layer, vertices[source].layer + 1);
    }
  }
  std::vector<int> first_reader(count, INT_MAX);
  for (int box = count - 1; box >= 0; --box) {
    const std::vector<int>& sources = diagram.boxes[box].sources;
    if (first_reader[box] != INT_MAX && sources.size() <= 1) vertices[box].layer = first_reader[box] - 1;
    for (const int source : sources) first_reader[source] = std::min(first_reader[source], vertices[box].layer);
  }
}

void connect(const Diagram& diagram, std::vector<Vertex>& vertices) {
  const auto join = [&](int upper, int lower) {
    vertices[upper].below.push_back(lower);
    vertices[lower].above.push_back(upper);
  };
  // By box: itself, then its passing point in each further layer. Its arrows share them.
  std::vector<std::vector<int>> trunks;
  for (int box = 0; box < std::ssize(diagram.boxes); ++box) {
    trunks.push_back({box});
    for (const int source : diagram.boxes[box].sources) {
      std::vector<int>& trunk = trunks[source];
      const int span = vertices[box].layer - vertices[source].layer;
      while (std::ssize(trunk) < span) {
        const int point = static_cast<int>(vertices.size());
        vertices.push_back({vertices[trunk.back()].layer + 1});
        join(trunk.back(), point);
        trunk.push_back(point);
      }
      join(trunk[span - 1], box);
    }
  }
}

/// Moves a layer's vertices as near to their present centres as their order and widths allow: an isotonic regression,
/// by pooling adjacent violators.
void separate(const std::vector<int>& layer, std::vector<Vertex>& vertices) {
  struct Pool {
    double shift;
    double count;
  };
  std::vector<Pool> pools;
  std::vector<double> packed;
  double edge = 0;
  for (const int index : layer) {
    packed.push_back(edge + vertices[index].width / 2);
    edge += vertices[index].width + gap;
    Pool pool{vertices[index].centre - packed.back(), 1};
    for (; !pools.empty() && pools.back().shift > pool.shift; pools.pop_back()) {
      const double count = pool.count + pools.back().count;
      pool = {(pool.shift * pool.count + pools.back().shift * pools.back().count) / count, count};
    }
    pools.push_back(pool);
  }
  std::size_t position = 0;
  for (const Pool& pool : pools) {
    for (const std::size_t end = position + static_cast<std::size_t>(pool.count); position < end; ++position) {
      vertices[layer[position]].centre = packed[position] + pool.shift;
    }
  }
}

/// Draws each vertex to the mean of its neighbours on the chosen sides.
void attract(std::vector<int>& layer, std::vector<Vertex>& vertices, bool above, bool below, bool reorder) {
  for (const int index : layer) {
    Vertex& vertex = vertices[index];
    double sum = 0;
    double count = 0;
    for (const auto& [counts, side] : {std::pair(above, &vertex.above), std::pair(below, &vertex.below)}) {
      for (std::size_t other = 0; counts && other < side->size(); ++other, ++count)
        sum += vertices[(*side)[other]].centre;
    }
    if (count > 0) vertex.centre = sum / count;
  }
  if (reorder) std::ranges::stable_sort(layer, {}, [&](int index) { return vertices[index].centre; });
  separate(layer, vertices);
}

}  // namespace

std::vector<Vertex> place_in_layers(const Diagram& diagram, const std::vector<double>& widths) {
  std::vector<Vertex> vertices;
  for (const double width : widths) vertices.push_back({.width = width});
  assign_layers(diagram, vertices);
  connect(diagram, vertices);
  std::vector<std::vector<int>> layers;
  for (int index = 0; index < std::ssize(vertices); ++index) {
    layers.resize(std::max<std::size_t>(layers.size(), vertices[index].layer + 1));
    layers[vertices[index].layer].push_back(index);
  }
  for (int sweep = 0; sweep < ordering_sweeps + straightening_sweeps; ++sweep) {
    const bool downwards = sweep % 2 == 0;
    const bool reorder = sweep < ordering_sweeps;
    for (std::size_t step = 0; step < layers.size(); ++step) {
      attract(layers[downwards ? step : layers.size() - 1 - step], vertices, downwards || !reorder,
              !downwards || !reorder, reorder);
    }
  }
  // Means leave long arrows slanting by a little in each layer; this lets them fall straight.
  for (std::vector<int>& layer : layers) attract(layer, vertices, true, false, false);
  double left = std::numeric_limits<double>::infinity();
  for (const Vertex& vertex : vertices) left = std::min(left, vertex.centre - vertex.width / 2);
  for (Vertex& vertex : vertices) vertex.centre -= left;
  return vertices;
}

}  // namespace weft::engine
