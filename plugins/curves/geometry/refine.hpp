#pragma once

#include <functional>

#include "geometry/polygon.hpp"

namespace curves {

/// A closed curve: its points at these fractions, in [0, 1), of the way round.
using Curve = std::function<Polygon(const std::vector<double>&)>;

struct Sampling {
  enum Outcome {
    simple,
    /// The curve comes closer to itself than 32-bit floats resolve, so vertices there were reordered or left out.
    mended,
    /// The curve itself crosses, or has no area; the polygon is not simple.
    not_simple,
  };

  Polygon polygon;
  Outcome outcome = simple;
};

/// `count` evenly spaced fractions.
std::vector<double> even_fractions(std::size_t count);

/// A polygon can cross although its curve does not. Starts from `even`, the curve at even fractions, and halves the
/// edges that cross until none does.
Sampling refined_until_simple(const Curve& curve, const Polygon& even);

}  // namespace curves
