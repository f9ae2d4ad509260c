#pragma once

#include "plot/frame.hpp"

namespace weft::plot {

/// Draws a mark's shapes; its text is left to the caller.
void paint(const Mark& mark, const Frame& frame, Painter& painter);

inline bool is_shown(Point pixel) { return !std::isnan(pixel.x + pixel.y); }

}  // namespace weft::plot
