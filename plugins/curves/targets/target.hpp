// An outline made ready for fitting, and the record that carries it between nodes.
#pragma once

#include <weft/call.hpp>

#include <bit>

#include "formats/outline.hpp"
#include "geometry/crossings.hpp"
#include "geometry/frame.hpp"
#include "geometry/resample.hpp"

namespace curves {

/// f64 fields in the target's own units and order: "vertices" [n, 2] as read, "samples" [points - 1, 2] and "frame".
inline constexpr const char* outline_record = "curves.outline";

struct Target {
  Polygon samples;
  Frame frame;
  /// The samples, untangled and in the standard pose.
  Polygon standard;

  Target(const Outline& outline, std::size_t count, bool stretch) : samples(resampled(outline.vertices, count)) {
    const Polygon simple = untangled(samples);
    frame = frame_of(simple, outline.y_down, stretch);
    standard = in_standard_pose(simple, frame);
  }
};

inline Polygon polygon_field(weft::ConstView record, std::string_view name) {
  const std::span<const double> numbers = record.field(name).span<double>();
  Polygon polygon(numbers.size() / 2);
  for (std::size_t index = 0; index < polygon.size(); ++index)
    polygon[index] = {numbers[2 * index], numbers[2 * index + 1]};
  return polygon;
}

inline Frame read_frame(const double* numbers) {
  Frame::Numbers copy;
  std::copy_n(numbers, copy.size(), copy.begin());
  return std::bit_cast<Frame>(copy);
}

inline void write_frame(const Frame& frame, double* numbers) {
  std::ranges::copy(std::bit_cast<Frame::Numbers>(frame), numbers);
}

/// The points of a [2, points] tensor, or of one shape among [shapes, 2, points].
inline Polygon polygon_of(weft::ConstView xy, weft::Index shape = 0) {
  const weft::Index count = xy.extent(-1);
  const float* x = xy.data() + 2 * shape * count;
  Polygon polygon(count);
  for (weft::Index index = 0; index < count; ++index) polygon[index] = {x[index], x[count + index]};
  return polygon;
}

}  // namespace curves
