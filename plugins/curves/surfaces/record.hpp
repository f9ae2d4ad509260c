#pragma once

namespace curves {

/// "vertices" f64 [n, 3] in the standard pose, "triangles" i32 [m, 3], and "frame" f64 [4]: the centre and the size
/// that lead back to the file's units.
inline constexpr const char* surface_record = "curves.surface";

}  // namespace curves
