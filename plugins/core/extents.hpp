#pragma once

#include <weft/call.hpp>

namespace core {

/// The parameter "shape" as a shape.
inline weft::Shape shape_parameter(const weft::Parameters& parameters) {
  weft::Shape shape;
  for (const double extent : parameters.numbers("shape")) {
    if (extent != std::floor(extent)) throw weft::ParameterError("shape", extent, " is not a whole number");
    shape.push_back(static_cast<weft::Index>(extent));
  }
  return shape;
}

inline constexpr double largest_extent = 1e15;

}  // namespace core
