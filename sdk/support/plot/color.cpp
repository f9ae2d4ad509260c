#include <algorithm>
#include <array>
#include <cmath>

#include "weft/support/plot.hpp"

namespace weft::plot {
namespace {

Color along(std::span<const Color> stops, double fraction) {
  if (std::isnan(fraction)) return grey;
  const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const std::size_t index = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  const auto mix = [&](std::uint8_t Color::* part) {
    return static_cast<std::uint8_t>(
        std::lround(std::lerp(stops[index].*part, stops[index + 1].*part, position - index)));
  };
  return {mix(&Color::red), mix(&Color::green), mix(&Color::blue)};
}

}  // namespace

Color palette(std::size_t index) {
  constexpr std::array colors{blue,
                              orange,
                              green,
                              red,
                              purple,
                              Color{23, 165, 196},
                              Color{196, 156, 16},
                              Color{218, 98, 168},
                              Color{130, 88, 62},
                              Color{92, 102, 120}};
  return colors[index % colors.size()];
}

Color sequential(double fraction) {
  constexpr std::array stops{Color{244, 247, 252}, Color{178, 205, 240}, Color{98, 152, 222}, blue, Color{14, 42, 104}};
  return along(stops, fraction);
}

Color diverging(double fraction) {
  constexpr std::array stops{Color{24, 72, 160}, Color{112, 162, 226}, Color{245, 245, 245}, Color{238, 140, 116},
                             Color{172, 28, 44}};
  return along(stops, (fraction + 1) / 2);
}

}  // namespace weft::plot
