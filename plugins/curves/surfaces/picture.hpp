#pragma once

#include <weft/support/mesh.hpp>
#include <weft/support/plot.hpp>

namespace curves {

/// The mesh, which is in the standard pose, shaded and seen from a little above with y up, turned by `degrees`.
weft::plot::Chart picture(const weft::Mesh& mesh, double degrees, weft::plot::Color color, const std::string& title);

}  // namespace curves
