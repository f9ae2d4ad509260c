#include "targets/target.hpp"

#include <bit>

#include "geometry/crossings.hpp"
#include "geometry/resample.hpp"

namespace curves {

weft::Index sample_count(weft::ConstView t) {
  if (t.size() < 4) throw weft::InputError(t.description(), " but an outline needs at least 4 points");
  if (!t.array().isFinite().all()) throw weft::InputError(t.description(), " and holds values that are not finite");
  return t.size() - 1;
}

Target::Target(const Outline& outline, std::size_t count, bool stretch) : samples(resampled(outline.vertices, count)) {
  const Polygon simple = untangled(samples);
  frame = frame_of(simple, outline.y_down, stretch);
  standard = in_standard_pose(simple, frame);
}

void Target::sample(std::span<const float> t, float* xy) const {
  const auto count = static_cast<double>(standard.size());
  for (std::size_t index = 0; index < t.size(); ++index) {
    double place = (double{t[index]} - std::floor(t[index])) * count;
    // A 32-bit t misses its vertex by rounding.
    if (std::abs(place - std::round(place)) < 1e-7 * count) place = std::round(place);
    const std::size_t vertex = static_cast<std::size_t>(place) % standard.size();
    const Point point = between(standard[vertex], after(standard, vertex), place - std::floor(place));
    xy[index] = static_cast<float>(point.x);
    xy[t.size() + index] = static_cast<float>(point.y);
  }
}

Polygon read_polygon(std::span<const double> numbers) {
  Polygon polygon(numbers.size() / 2);
  for (std::size_t index = 0; index < polygon.size(); ++index)
    polygon[index] = {numbers[2 * index], numbers[2 * index + 1]};
  return polygon;
}

void write_polygon(const Polygon& polygon, double* numbers) {
  for (const Point point : polygon) {
    *numbers++ = point.x;
    *numbers++ = point.y;
  }
}

Frame read_frame(const double* numbers) {
  Frame::Numbers copy;
  std::copy_n(numbers, copy.size(), copy.begin());
  return std::bit_cast<Frame>(copy);
}

void write_frame(const Frame& frame, double* numbers) {
  std::ranges::copy(std::bit_cast<Frame::Numbers>(frame), numbers);
}

}  // namespace curves
