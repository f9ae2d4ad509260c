// Places a diagram in layers, after Sugiyama, Tagawa and Toda (1981).
#pragma once

#include "engine/picture/diagram.hpp"

namespace weft::engine {

/// A box, or the point at which the arrows from one box pass through a layer.
struct Vertex {
  int layer = 0;
  double width = 0;
  double centre = 0;
  /// In the layers above and below.
  std::vector<int> above, below;
};

/// The boxes, which have these `widths`, and then the passing points. The leftmost edge is at 0.
std::vector<Vertex> place_in_layers(const Diagram& diagram, const std::vector<double>& widths);

}  // namespace weft::engine
