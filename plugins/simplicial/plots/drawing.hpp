#pragma once

#include <weft/support/plot.hpp>

#include "complex/complex.hpp"

namespace simplicial {

/// A complex laid out on the page: as a map, by its two widest coordinates, or without any by its distances.
class Drawing {
 public:
  explicit Drawing(const Complex& complex);

  /// A chart that shows the complex faintly: all of it, or the part around some vertices.
  weft::plot::Chart chart(const std::string& title, int width, std::span<const Id> focus = {}) const;

  /// Arrows along each step.
  void add_walk(weft::plot::Chart& chart, std::span<const Id> walk, const weft::plot::Style& style) const;
  /// The steps of a walk as pairs of ends, after `ends`.
  static void append_steps(std::vector<Id>& ends, std::span<const Id> walk);

  std::vector<double> x, y;

 private:
  void place_on_map();
  void place_by_coordinates();
  void place_by_distances();

  const Complex& complex_;
  /// The length of a unit of x in units of y.
  double aspect_ = 1;
};

}  // namespace simplicial
