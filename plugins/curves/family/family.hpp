#pragma once

namespace curves {

/// The list of strings "names", and the f64 fields "frames" [shapes, 8] and "samples" [shapes, points - 1, 2].
inline constexpr const char* family_record = "curves.family";

}  // namespace curves
