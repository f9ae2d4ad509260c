#include "walks/shortest_paths.hpp"

#include <queue>

namespace simplicial {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();

/// The vertex nearest to where a ray from the middle leaves the bounding box.
Id landmark(const Complex& complex, double angle) {
  const auto point = [&](Id vertex) {
    return Eigen::Array2d(complex.coordinate(vertex, 0), complex.coordinate(vertex, 1));
  };
  Eigen::Array2d low = point(0);
  Eigen::Array2d high = low;
  for (Id vertex = 1; vertex < complex.vertex_count(); ++vertex) {
    low = low.min(point(vertex));
    high = high.max(point(vertex));
  }
  const Eigen::Array2d ray(std::cos(angle), std::sin(angle));
  const Eigen::Array2d rim = (low + high + (high - low) * ray / ray.abs().maxCoeff()) / 2;
  Id nearest = 0;
  for (Id vertex = 1; vertex < complex.vertex_count(); ++vertex) {
    if ((point(vertex) - rim).square().sum() < (point(nearest) - rim).square().sum()) nearest = vertex;
  }
  return nearest;
}

}  // namespace

ShortestPaths::ShortestPaths(const Complex& complex, Metric metric, const weft::Call& call)
    : complex_(complex), lengths_(complex.edges.size(), 1) {
  // Among equally short paths a guided search would choose by its goal, and walks would share fewer steps.
  if (metric == Metric::hops) return;
  for (std::size_t edge = 0; edge < lengths_.size(); ++edge) {
    lengths_[edge] = (complex.position(complex.edges[edge][0]) - complex.position(complex.edges[edge][1])).norm();
  }
  to_landmarks_.resize(complex.vertex_count());
  call.parallel_for(landmark_count, 1, [&](Index index, Index) {
    Search search;
    explore(landmark(complex, 2 * std::numbers::pi * static_cast<double>(index) / landmark_count), -1, search);
    for (Id vertex = 0; vertex < complex.vertex_count(); ++vertex) {
      to_landmarks_[vertex][index] =
          search.distance[vertex] < unreached ? static_cast<float>(search.distance[vertex]) : 0;
    }
  });
}

void ShortestPaths::explore(Id from, Id goal, Search& search) const {
  search.distance.resize(complex_.vertex_count(), unreached);
  search.previous.resize(complex_.vertex_count());
  for (const Id vertex : search.touched) search.distance[vertex] = unreached;
  search.touched.clear();
  const bool guided = goal >= 0 && !to_landmarks_.empty();
  const auto estimate = [&](Id vertex) {
    // The factor keeps the bound a lower one, although it is rounded to floats.
    return search.distance[vertex] +
           (guided ? 0.99999 * (to_landmarks_[vertex] - to_landmarks_[goal]).abs().maxCoeff() : 0);
  };
  using Entry = std::pair<double, Id>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto reach = [&](Id vertex, Id previous, double distance) {
    if (distance >= search.distance[vertex]) return;
    search.touched.push_back(vertex);
    search.distance[vertex] = distance;
    search.previous[vertex] = previous;
    open.emplace(estimate(vertex), vertex);
  };
  reach(from, -1, 0);
  while (!open.empty() && open.top().second != goal) {
    const auto [queued, vertex] = open.top();
    open.pop();
    if (queued > estimate(vertex) * (1 + 1e-14)) continue;
    const std::span<const Id> neighbors = complex_.neighbors(vertex);
    const std::span<const Id> edges = complex_.incident(vertex);
    for (std::size_t slot = 0; slot < edges.size(); ++slot) {
      reach(neighbors[slot], vertex, search.distance[vertex] + lengths_[edges[slot]]);
    }
  }
}

std::vector<Id> ShortestPaths::through(std::span<const Id> stops, Search& search) const {
  std::vector<Id> walk{stops[0]};
  for (const Id goal : stops.subspan(1)) {
    const Id from = walk.back();
    explore(from, goal, search);
    if (search.distance[goal] == unreached) return {};
    const Index joint = std::ssize(walk);
    for (Id vertex = goal; vertex != from; vertex = search.previous[vertex]) walk.push_back(vertex);
    std::reverse(walk.begin() + joint, walk.end());
  }
  return walk;
}

}  // namespace simplicial
