// An outline made ready for fitting, and the tensors that carry it between nodes.
#pragma once

#include <weft/view.hpp>

#include "formats/outline.hpp"
#include "geometry/frame.hpp"

namespace curves {

/// f64 fields in the target's own units and order: "vertices" [n, 2] as read, "samples" [points - 1, 2] and "frame".
inline constexpr const char* outline_record = "curves.outline";

/// How many different samples the parameters stand for: t = 1 repeats t = 0.
weft::Index sample_count(weft::ConstView t);

struct Target {
  Target(const Outline& outline, std::size_t count, bool stretch);

  /// Writes [2, points]: the standard polygon at each t.
  void sample(std::span<const float> t, float* xy) const;

  Polygon samples;
  Frame frame;
  /// The samples, untangled and in the standard pose.
  Polygon standard;
};

/// From and to [n, 2].
Polygon read_polygon(std::span<const double> numbers);
void write_polygon(const Polygon& polygon, double* numbers);

Frame read_frame(const double* numbers);
void write_frame(const Frame& frame, double* numbers);

}  // namespace curves
