#include "topology/cohomology.hpp"

namespace simplicial {
namespace {

/// By breadth first, which keeps the cycles that close it short.
std::vector<Id> spanning_forest(const Complex& complex) {
  std::vector<Id> forest, queue;
  std::vector<bool> reached(complex.vertex_count());
  for (Id root = 0; root < complex.vertex_count(); ++root) {
    if (reached[root]) continue;
    reached[root] = true;
    queue = {root};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (Id slot = 0; slot < complex.degree(queue[next]); ++slot) {
        const Id neighbor = complex.neighbors(queue[next])[slot];
        if (reached[neighbor]) continue;
        reached[neighbor] = true;
        forest.push_back(complex.incident(queue[next])[slot]);
        queue.push_back(neighbor);
      }
    }
  }
  return forest;
}

}  // namespace

void Cohomology::add(Combination& sum, double factor, const Combination& term) {
  if (term.empty()) return;
  Combination merged;
  auto own = sum.begin();
  for (const auto& [generator, value] : term) {
    for (; own != sum.end() && own->first < generator; ++own) merged.push_back(*own);
    const double total = factor * value + (own != sum.end() && own->first == generator ? (own++)->second : 0);
    // The factors are small integers and their ratios, so what is this small is rounding.
    if (std::abs(total) > 1e-9) merged.emplace_back(generator, total);
  }
  merged.insert(merged.end(), own, sum.end());
  sum = std::move(merged);
}

void Cohomology::relate(Combination relation) {
  while (!relation.empty()) {
    Combination& earlier = relations_[relation.back().first];
    if (earlier.empty()) {
      earlier = std::move(relation);
      return;
    }
    add(relation, -relation.back().second / earlier.back().second, earlier);
  }
}

Cohomology::Cohomology(const Complex& complex) : on_edges_(complex.edges.size()) {
  const Groups cofaces = complex.cofaces();
  std::vector<bool> known(complex.edges.size());
  std::vector<std::uint8_t> known_sides(complex.sides.size());
  std::vector<Id> ready;
  const auto settle = [&](Id edge) {
    known[edge] = true;
    for (const Id side : cofaces[edge]) {
      if (++known_sides[side / 3] == 2) ready.push_back(side / 3);
    }
  };
  const auto close = [&](const Sides& sides) {
    Combination curl;
    for (int side = 0; side < 3; ++side) add(curl, side_signs[side], on_edges_[sides[side]]);
    const auto open = std::ranges::find_if(sides, [&](Id edge) { return !known[edge]; });
    if (open == sides.end()) return relate(std::move(curl));
    add(on_edges_[*open], -side_signs[open - sides.begin()], curl);
    settle(*open);
  };

  const std::vector<Id> forest = spanning_forest(complex);
  for (const Id edge : forest) settle(edge);
  std::size_t closed = 0;
  for (Id edge = 0; edge <= std::ssize(complex.edges); ++edge) {
    while (closed < ready.size()) close(complex.sides[ready[closed++]]);
    if (edge == std::ssize(complex.edges) || known[edge]) continue;
    on_edges_[edge] = {{static_cast<Id>(relations_.size()), 1}};
    relations_.emplace_back();
    settle(edge);
  }
  const auto [vertices, edges, triangles] = complex.counts();
  const Id components = vertices - static_cast<Id>(forest.size());
  const auto holes = static_cast<Id>(std::ranges::count_if(relations_, &Combination::empty));
  betti_ = {components, holes, vertices - edges + triangles - components + holes};
}

weft::Matrix<double> Cohomology::cocycles(Index count) const {
  weft::Matrix<double> flows(count, std::ssize(on_edges_));
  std::vector<double> values(relations_.size());
  const auto evaluate = [&](const Combination& combination) {
    double sum = 0;
    for (const auto& [generator, factor] : combination) sum += factor * values[generator];
    return sum;
  };
  Index hole = 0;
  for (std::size_t free = 0; hole < count; ++free) {
    if (!relations_[free].empty()) continue;
    std::ranges::fill(values, 0);
    values[free] = 1;
    for (std::size_t bound = free + 1; bound < relations_.size(); ++bound) {
      if (!relations_[bound].empty()) values[bound] = -evaluate(relations_[bound]) / relations_[bound].back().second;
    }
    std::ranges::transform(on_edges_, flows.row(hole++).data(), evaluate);
  }
  return flows;
}

}  // namespace simplicial
