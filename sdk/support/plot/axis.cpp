#include "plot/axis.hpp"

#include <algorithm>

#include "weft/support/strings.hpp"

namespace weft::plot {
namespace {

/// The nearest of 1, 2 and 5 times a power of ten.
double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough))), leading = rough / power;
  return power * (leading < 1.5 ? 1 : leading < 3.2 ? 2 : leading < 7.5 ? 5 : 10);
}

std::string label_of(double value) {
  const double size = std::abs(value);
  if (size >= 1e6 && size < 1e10 && std::fmod(value, 1e4) == 0) return rounded_number(value / 1e6, 6) + "M";
  if (size >= 1e4 && size < 1e6 && std::fmod(value, 1e3) == 0) return rounded_number(value / 1e3) + "k";
  return rounded_number(value, 12);
}

std::vector<Tick> even_ticks(double low, double high, double step) {
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; i < 60 && (first + i) * step <= high + step * 1e-9; ++i) {
    ticks.push_back({(first + i) * step, label_of((first + i) * step)});
  }
  return ticks;
}

}  // namespace

std::vector<Tick> Axis::ticks(double spacing) const {
  const double count = std::max(2.0, length() / spacing), span = high - low;
  if (!log) return even_ticks(low, high, std::max(round_step(span / count), whole ? 1.0 : 0.0));
  if (span < 0.8) {
    const double least = std::pow(10, low), most = std::pow(10, high);
    return even_ticks(least, most, round_step((most - least) / count));
  }
  const int stride = static_cast<int>(std::ceil(span / (1.5 * count)));
  std::vector<Tick> ticks;
  for (int decade = static_cast<int>(std::floor(low)); decade <= high; ++decade) {
    for (const double leading : {1, 2, 5}) {
      const double value = leading * std::pow(10, decade);
      const bool wanted = leading == 1 ? decade % stride == 0 : 3 * span <= std::max(1.3 * count, 6.0);
      if (wanted && scaled(value) >= low && scaled(value) <= high) ticks.push_back({value, label_of(value)});
    }
  }
  return ticks;
}

std::vector<Tick> Axis::named_ticks(const std::vector<std::string>& names, double spacing) const {
  const auto stride = static_cast<std::size_t>(std::clamp(std::ceil(spacing * (high - low) / length()), 1.0, 1e9));
  std::vector<Tick> ticks;
  for (std::size_t i = 0; i < names.size(); i += stride) {
    const auto value = static_cast<double>(i);
    if (value >= low && value <= high) ticks.push_back({value, names[i]});
  }
  return ticks;
}

}  // namespace weft::plot
