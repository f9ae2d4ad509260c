// Complexes from tables of vertices, edges and triangles. docs/trajectories.md has the rules.
#pragma once

#include <filesystem>

#include "complex/complex.hpp"

namespace simplicial {

/// A folder of tables, one table, or a mesh. Points alone are triangulated.
Simplices read_simplices(const std::filesystem::path& path);

/// One table: edges, triangles or points as its header or name says, or else one simplex in each row.
Simplices parse_simplices(std::string_view bytes, const std::string& name);

/// Only vertices, with their coordinates.
Simplices read_points(const std::filesystem::path& path);

}  // namespace simplicial
