// What the writers of curves share: a network's points in a target's units, refined, and drawn.
#pragma once

#include <weft/call.hpp>
#include <weft/support/plot.hpp>

#include "geometry/frame.hpp"
#include "geometry/refine.hpp"

namespace curves {

/// The writer's function "curve", of t and then `others`, in the frame's units and order, rounded to the digits that
/// mean something.
Curve network_curve(const weft::Call& call, const Frame& frame, const std::vector<weft_value>& others = {});

/// refined_until_simple, which also tells the user what it had to do to `what`.
Sampling simple_polygon(const weft::Call& call, const Curve& curve, const Polygon& even, const std::string& what);

/// Adds the closed polygon, upright.
void draw(weft::plot::Chart& chart, const Polygon& polygon, bool y_down, weft::plot::Style style);

}  // namespace curves
