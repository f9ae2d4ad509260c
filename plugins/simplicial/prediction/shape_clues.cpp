#include "prediction/clues.hpp"

namespace simplicial {
namespace {

bool within_two_hops(const Complex& complex, Id from, Id to) {
  if (complex.degree(from) > complex.degree(to)) std::swap(from, to);
  return from == to || complex.slot(from, to) >= 0 ||
         std::ranges::any_of(complex.neighbors(from), [&](Id between) { return complex.slot(between, to) >= 0; });
}

}  // namespace

void add_shape_clues(const Complex& complex, const Compass& compass, std::span<const Id> past, ClueBlock clues) {
  const Index steps = std::ssize(past) - 1;
  const auto ago = [&](Index count) { return past[std::max<Index>(steps - count, 0)]; };
  const Id current = past.back();
  const std::span<const Id> recent = past.first(steps).last(std::min<Index>(steps, 16));
  const std::span<const Id> neighbors = complex.neighbors(current);
  double mean_length = 0;
  for (const Id next : neighbors)
    mean_length += compass.distance(current, next) / static_cast<double>(neighbors.size());

  for (Index slot = 0; slot < std::ssize(neighbors); ++slot) {
    const Id next = neighbors[slot];
    const auto touches = [&](Id vertex) { return complex.slot(next, vertex) >= 0; };
    const auto holds_course = [&](Index count) {
      return compass.direction(current, next).dot(compass.direction(ago(count), current));
    };
    const auto flag = [](bool value) { return value ? 1.0F : 0.0F; };
    const double stretch = mean_length > 0 ? compass.distance(current, next) / mean_length - 1 : 0;
    clues.row(slot) << flag(next == ago(1)), flag(std::ranges::count(recent, next) > 0),
        // A shortest path never comes within n hops of where it was n steps ago.
        flag(steps > 0 && touches(ago(1))), flag(steps > 1 && within_two_hops(complex, ago(2), next)),
        flag(steps > 1 && std::ranges::any_of(recent.first(recent.size() - 1), touches)),
        flag(steps > 2 && std::ranges::any_of(complex.neighbors(ago(3)),
                                              [&](Id near) { return within_two_hops(complex, near, next); })),
        holds_course(1), holds_course(2), holds_course(4), holds_course(8), holds_course(steps),
        static_cast<float>(stretch), std::log(static_cast<float>(complex.degree(next)) / 6),
        std::log(static_cast<float>(steps + 1) / 8);
  }
}

}  // namespace simplicial
