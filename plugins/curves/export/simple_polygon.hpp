// What the writers of curves share: a network's points in a target's units, refined, and drawn.
#pragma once

#include <weft/call.hpp>
#include <weft/support/plot.hpp>

#include "geometry/frame.hpp"
#include "geometry/refine.hpp"

namespace curves {

/// The network's points, in the standard pose, at these values of its parameter.
using Network = std::function<Polygon(const weft_value& t)>;

/// The network in the frame's units and order, rounded to the digits that mean something.
Curve framed(Network network, const Frame& frame);

/// refined_until_simple, which also tells the user what it had to do to `what`.
Sampling simple_polygon(const weft::Call& call, const Curve& curve, const Polygon& even, const std::string& what);

/// Adds the closed polygon, upright.
void draw(weft::plot::Chart& chart, const Polygon& polygon, bool y_down, weft::plot::Style style);

}  // namespace curves
