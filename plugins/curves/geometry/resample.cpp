#include "geometry/resample.hpp"

#include <algorithm>
#include <queue>

namespace curves {
namespace {

/// An outline whose last vertex repeats the first, with the arc length up to each vertex.
struct Path {
  Polygon vertices;
  std::vector<double> lengths;

  explicit Path(Polygon polygon) : vertices(std::move(polygon)), lengths{0} {
    vertices.push_back(vertices.front());
    for (std::size_t end = 1; end < vertices.size(); ++end) {
      lengths.push_back(lengths.back() + distance(vertices[end - 1], vertices[end]));
    }
  }
};

struct Sample {
  Point point;
  std::size_t edge;
};

/// How many of `count` intervals each span between two anchors gets, so that the longest is as short as can be.
std::vector<std::size_t> share_out(const Path& path, const std::vector<std::size_t>& anchors, std::size_t count) {
  std::vector<std::size_t> shares(anchors.size() - 1);
  std::priority_queue<std::pair<double, std::size_t>> longest;
  const auto give = [&](std::size_t span) {
    const double length = path.lengths[anchors[span + 1]] - path.lengths[anchors[span]];
    longest.emplace(length / static_cast<double>(++shares[span]), span);
  };
  for (std::size_t span = 0; span < shares.size(); ++span) give(span);
  for (std::size_t given = shares.size(); given < count; ++given) {
    const std::size_t span = longest.top().second;
    longest.pop();
    give(span);
  }
  return shares;
}

std::vector<Sample> sample_between(const Path& path, const std::vector<std::size_t>& anchors, std::size_t count) {
  const std::vector<std::size_t> shares = share_out(path, anchors, count);
  const std::vector<double>& lengths = path.lengths;
  std::vector<Sample> samples;
  for (std::size_t span = 0; span < shares.size(); ++span) {
    std::size_t edge = anchors[span];
    const double start = lengths[edge];
    const double step = (lengths[anchors[span + 1]] - start) / static_cast<double>(shares[span]);
    for (std::size_t index = 0; index < shares[span]; ++index) {
      const double along = start + step * static_cast<double>(index);
      while (edge + 1 < anchors[span + 1] && lengths[edge + 1] <= along) ++edge;
      const double fraction = along > lengths[edge] ? (along - lengths[edge]) / (lengths[edge + 1] - lengths[edge]) : 0;
      samples.push_back({between(path.vertices[edge], path.vertices[edge + 1], fraction), edge});
    }
  }
  return samples;
}

/// For each interval that misses a vertex by more than `tolerance`, the vertex that it misses most; the worst first.
std::vector<std::size_t> cut_corners(const Path& path, const std::vector<Sample>& samples, double tolerance) {
  std::vector<std::pair<double, std::size_t>> misses;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample end =
        index + 1 < samples.size() ? samples[index + 1] : Sample{path.vertices[0], path.vertices.size() - 1};
    std::pair<double, std::size_t> worst{};
    for (std::size_t vertex = samples[index].edge + 1; vertex <= end.edge; ++vertex) {
      worst = std::max(worst, {distance_to_segment(path.vertices[vertex], samples[index].point, end.point), vertex});
    }
    if (worst.first > tolerance) misses.push_back(worst);
  }
  std::sort(misses.rbegin(), misses.rend());
  std::vector<std::size_t> corners;
  for (const auto& miss : misses) corners.push_back(miss.second);
  return corners;
}

Polygon sample_with_corners(const Path& path, std::size_t count) {
  const double tolerance = 0.04 * path.lengths.back() / static_cast<double>(count);
  std::vector<std::size_t> anchors{0, path.vertices.size() - 1};
  std::vector<Sample> samples = sample_between(path, anchors, count);
  for (int round = 0; round < 8; ++round) {
    std::vector<std::size_t> corners = cut_corners(path, samples, tolerance);
    // On a noisy outline every vertex is a corner, and even spacing matters more.
    corners.resize(std::min(corners.size(), count / 3 + 2 - anchors.size()));
    if (corners.empty()) break;
    anchors.insert(anchors.end(), corners.begin(), corners.end());
    std::ranges::sort(anchors);
    anchors.erase(std::unique(anchors.begin(), anchors.end()), anchors.end());
    samples = sample_between(path, anchors, count);
  }
  Polygon points;
  for (const Sample& sample : samples) points.push_back(sample.point);
  return points;
}

}  // namespace

Polygon resampled(const Polygon& polygon, std::size_t count) {
  if (polygon.size() == count) return polygon;
  Polygon canonical = without_repeats(polygon);
  const bool clockwise = signed_area(canonical) < 0;
  if (clockwise) std::ranges::reverse(canonical);
  std::ranges::rotate(canonical, std::ranges::max_element(canonical));
  Polygon points = sample_with_corners(Path(std::move(canonical)), count);
  if (clockwise) std::ranges::reverse(points);
  std::ranges::rotate(points,
                      std::ranges::min_element(points, {}, [&](Point one) { return distance(one, polygon[0]); }));
  return points;
}

}  // namespace curves
