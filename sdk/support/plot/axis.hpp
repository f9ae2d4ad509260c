#pragma once

#include <cmath>

#include "weft/support/plot.hpp"

namespace weft::plot {

struct Tick {
  double value;
  std::string label;
};

/// Maps values to pixels.
struct Axis {
  bool log = false;
  bool whole = false;         ///< Ticks only at whole numbers.
  double low = 0, high = 1;   ///< After `scaled`.
  double start = 0, end = 1;  ///< The pixels of `low` and `high`.

  /// The value or its logarithm; NaN if the axis cannot show it.
  double scaled(double value) const {
    if (!(std::abs(value) < 1e300) || (log && value <= 0)) return NAN;
    return log ? std::log10(value) : value;
  }
  double pixel(double value) const { return start + (scaled(value) - low) * ((end - start) / (high - low)); }
  double length() const { return std::abs(end - start); }

  /// Round values about `spacing` pixels apart.
  std::vector<Tick> ticks(double spacing) const;
  /// Names for 0, 1, 2 and so on, skipping some if they would be closer than `spacing` pixels.
  std::vector<Tick> named_ticks(const std::vector<std::string>& names, double spacing) const;
};

}  // namespace weft::plot
