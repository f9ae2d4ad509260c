#include "convolution/operators.hpp"

namespace simplicial {
namespace {

void add_boundary(std::span<const Edge> edges, const Lanes* x, Lanes* y) {
  for (const auto [tail, head] : edges) {
    const Lanes flow = *x++;
    y[tail] -= flow;
    y[head] += flow;
  }
}

void add_coboundary(std::span<const Edge> edges, const Lanes* x, Lanes* y) {
  for (const auto [tail, head] : edges) *y++ += x[head] - x[tail];
}

Lanes circulation(const Sides& sides, const Lanes* x) { return x[sides[0]] - x[sides[1]] + x[sides[2]]; }

void circulate(const Sides& sides, Lanes amount, Lanes* y) {
  y[sides[0]] += amount;
  y[sides[1]] -= amount;
  y[sides[2]] += amount;
}

void add_boundary(std::span<const Sides> triangles, const Lanes* x, Lanes* y) {
  for (const Sides& sides : triangles) circulate(sides, *x++, y);
}

void add_coboundary(std::span<const Sides> triangles, const Lanes* x, Lanes* y) {
  for (const Sides& sides : triangles) *y++ += circulation(sides, x);
}

/// For each face, how many of the simplices have it.
template <class Faces>
void count_cofaces(std::span<const Faces> simplices, Index faces, float* counts) {
  std::fill_n(counts, faces, 0.0F);
  for (const Faces& simplex : simplices) {
    for (const Id face : simplex) ++counts[face];
  }
}

}  // namespace

void add_product(Operator op, const LocalComplex& complex, int from, int to, const Lanes* x, Lanes* y, Lanes* spare) {
  const std::span source_edges(complex.edges, complex.at(from)[1]);
  const std::span target_edges(complex.edges, complex.at(to)[1]);
  const std::span triangles(complex.sides, complex.at(std::min(from, to))[2]);
  const Counts outer = complex.at(std::max(from, to));
  switch (op) {
    case Operator::boundary1:
      return add_boundary(source_edges, x, y);
    case Operator::coboundary1:
      return add_coboundary(target_edges, x, y);
    case Operator::boundary2:
      return add_boundary(triangles, x, y);
    case Operator::coboundary2:
      return add_coboundary(triangles, x, y);
    case Operator::laplacian0:
      for (const auto [tail, head] : source_edges) {
        const Lanes rise = x[head] - x[tail];
        y[tail] -= rise;
        y[head] += rise;
      }
      return;
    case Operator::down:
      std::fill_n(spare, outer[0], Lanes{});
      add_boundary(source_edges, x, spare);
      return add_coboundary(target_edges, spare, y);
    case Operator::up:
      for (const Sides& sides : triangles) circulate(sides, circulation(sides, x), y);
      return;
    case Operator::laplacian2:
      std::fill_n(spare, outer[1], Lanes{});
      add_boundary(triangles, x, spare);
      return add_coboundary(triangles, spare, y);
  }
}

void normalize_rows(Operator op, const LocalComplex& complex, int level, Lanes* y, Lanes* spare) {
  // Two simplices share at most one face and one coface, so no entries cancel and the sums follow from degrees.
  auto* degree = reinterpret_cast<float*>(spare);
  const Counts outer = complex.at(level + 1);
  if (op == Operator::laplacian0 || op == Operator::down) {
    count_cofaces(std::span(complex.edges, outer[1]), outer[0], degree);
  } else {
    count_cofaces(std::span(complex.sides, complex.at(level)[2]), outer[1], degree);
  }
  const auto row_sum = [&](Index row) {
    if (op == Operator::laplacian0) return 2 * degree[row];
    if (op == Operator::up) return 3 * degree[row];
    if (op == Operator::down) return degree[complex.edges[row][0]] + degree[complex.edges[row][1]];
    return degree[complex.sides[row][0]] + degree[complex.sides[row][1]] + degree[complex.sides[row][2]];
  };
  for (Index row = 0; row < complex.at(level)[target_rank(op)]; ++row) y[row] *= 1 / std::max(row_sum(row), 1.0F);
}

}  // namespace simplicial
