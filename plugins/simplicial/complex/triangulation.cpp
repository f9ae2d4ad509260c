#include "complex/triangulation.hpp"

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>

namespace simplicial {
namespace {

using Point = Eigen::Vector2d;

/// Owns Qhull's state, and swallows its messages, which run to pages.
struct Qhull {
  Qhull() { qh_zero(&state, messages); }
  Qhull(const Qhull&) = delete;
  ~Qhull() {
    int blocks = 0;
    int bytes = 0;
    qh_freeqhull(&state, False);
    qh_memfreeshort(&state, &blocks, &bytes);
    if (messages != nullptr) std::fclose(messages);
  }

  qhT state{};
  std::FILE* messages = fmemopen(nullptr, 1024, "w+");
};

std::vector<Triangle> delaunay(std::vector<Point> points) {
  if (points.size() == 3) {  // Qhull needs four.
    const Point ab = points[1] - points[0];
    const Point ac = points[2] - points[0];
    if (ab.x() * ac.y() != ab.y() * ac.x()) return {{0, 1, 2}};
  }
  if (points.size() <= 3) return {};
  // Far from the origin, as map coordinates are, the lifted points would lose their precision.
  const Point origin = points[points.size() / 2];
  for (Point& point : points) point -= origin;
  const auto hull = std::make_unique<Qhull>();
  qhT* qh = &hull->state;
  std::string options = "qhull d Qbb Qt Qz Q12";
  const int count = static_cast<int>(points.size());
  if (qh_new_qhull(qh, 2, count, points[0].data(), False, options.data(), nullptr, hull->messages) != 0) return {};
  std::vector<Triangle> triangles;
  for (facetT* facet = qh->facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
    if (facet->upperdelaunay) continue;
    Triangle corners;
    for (int corner = 0; corner < 3; ++corner) {
      corners[corner] = qh_pointid(qh, SETelemt_(facet->vertices, corner, vertexT)->point);
    }
    if (std::ranges::max(corners) < count) triangles.push_back(corners);
  }
  return triangles;
}

bool is_cut(const Point& a, const Point& b, const Point& c, const Holes& holes) {
  for (std::size_t disc = 0; disc < holes.discs.size(); disc += 3) {
    const Point center(holes.discs[disc], holes.discs[disc + 1]);
    const auto inside = [&](const Point& point) { return (point - center).norm() <= holes.discs[disc + 2]; };
    if (holes.by_corners ? inside(a) || inside(b) || inside(c) : inside((a + b + c) / 3)) return true;
  }
  return std::max({(a - b).norm(), (a - c).norm(), (b - c).norm()}) > holes.longest_edge;
}

}  // namespace

Simplices triangulate(const Simplices& points, const Holes& holes) {
  const Index dimensions = std::ssize(points.coordinates) / std::max<Index>(points.vertex_count, 1);
  const auto given = [&](Id vertex) { return Point(&points.coordinates[vertex * dimensions]); };
  std::vector<Id> order(points.vertex_count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Id vertex) { return given(vertex).sum(); });
  std::vector<Point> sorted;
  for (const Id vertex : order) sorted.push_back(given(vertex));

  Simplices result{.triangles = delaunay(sorted), .geographic = points.geographic};
  if (result.triangles.empty()) throw weft::InputError("a triangulation needs three points that are not on one line");
  std::erase_if(result.triangles,
                [&](const Triangle& abc) { return is_cut(sorted[abc[0]], sorted[abc[1]], sorted[abc[2]], holes); });
  if (result.triangles.empty()) throw weft::InputError("the holes leave no triangle");

  std::vector<Id> number(order.size(), -1);
  for (const Triangle& triangle : result.triangles) {
    for (const Id corner : triangle) number[corner] = 0;
  }
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (number[place] < 0) continue;
    number[place] = static_cast<Id>(result.vertex_count++);
    result.coordinates.insert(result.coordinates.end(), {sorted[place].x(), sorted[place].y()});
    if (!points.names.empty()) result.names.push_back(points.names[order[place]]);
  }
  for (Triangle& triangle : result.triangles) {
    for (Id& corner : triangle) corner = number[corner];
  }
  return result;
}

}  // namespace simplicial
