#pragma once

#include <string>

#include "geometry/polygon.hpp"

namespace curves {

/// Whether `outline_file` can write a file of this name.
bool is_export_name(const std::string& name);

/// The bytes of the file, by its extension: .csv, .svg, .dat or .obj. Coordinates read back exactly, except that y
/// changes its sign between a format or outline that has it pointing down (SVG) and an upright .svg or .dat.
std::string outline_file(const std::string& name, const Polygon& polygon, bool y_down);

}  // namespace curves
