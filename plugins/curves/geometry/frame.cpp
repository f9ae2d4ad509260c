#include "geometry/frame.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

namespace curves {
namespace {

/// Multiplies the axes by the symmetric square root of the points' covariance, up to a factor.
void stretch_to_spread(Frame& frame, const Polygon& samples) {
  double xx = 0, xy = 0, yy = 0;
  for (const Point sample : samples) {
    const Point point = frame.to_standard(sample);
    xx += point.x * point.x;
    xy += point.x * point.y;
    yy += point.y * point.y;
  }
  const double trace = xx + yy;
  const double root = std::sqrt(std::max(xx * yy - xy * xy, 1e-10 * trace * trace));
  const Point x_axis = ((xx + root) / trace) * frame.x_axis + (xy / trace) * frame.y_axis;
  frame.y_axis = (xy / trace) * frame.x_axis + ((yy + root) / trace) * frame.y_axis;
  frame.x_axis = x_axis;
}

void scale_to_size(Frame& frame, const Polygon& samples) {
  double largest = 0;
  for (const Point sample : samples) {
    const Point point = frame.to_standard(sample);
    largest = std::max({largest, std::abs(point.x), std::abs(point.y)});
  }
  frame.x_axis = largest * frame.x_axis;
  frame.y_axis = largest * frame.y_axis;
}

}  // namespace

Point Frame::to_standard(Point own) const {
  return (1 / cross(x_axis, y_axis)) * Point{cross(own - centre, y_axis), cross(x_axis, own - centre)};
}

double Frame::parameter(double fraction) const {
  const double t = start + direction * fraction;
  return t - std::floor(t);
}

Frame frame_of(const Polygon& samples, bool y_down, bool stretch) {
  const auto count = static_cast<double>(samples.size());
  Frame frame{.y_axis = {0, y_down ? -1.0 : 1.0}, .direction = (signed_area(samples) < 0) != y_down ? -1.0 : 1.0};
  for (const Point sample : samples) frame.centre = frame.centre + (1 / count) * sample;
  scale_to_size(frame, samples);
  if (stretch) {
    stretch_to_spread(frame, samples);
    scale_to_size(frame, samples);
  }
  // The phase of the first harmonic is the turn of the circle that is nearest to the target in the mean square.
  const std::complex<double> step = std::polar(1.0, -2 * std::numbers::pi * frame.direction / count);
  std::complex<double> harmonic, wave = 1;
  for (const Point sample : samples) {
    const Point point = frame.to_standard(sample);
    harmonic += std::complex(point.x, point.y) * wave;
    wave *= step;
  }
  frame.start = std::round(std::arg(harmonic) / (2 * std::numbers::pi) * count) / count;
  return frame;
}

Polygon in_standard_pose(const Polygon& samples, const Frame& frame) {
  const auto count = static_cast<double>(samples.size());
  Polygon posed(samples.size());
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const auto place =
        static_cast<std::size_t>(std::lround(frame.parameter(static_cast<double>(index) / count) * count));
    posed[place % samples.size()] = frame.to_standard(samples[index]);
  }
  return posed;
}

}  // namespace curves
