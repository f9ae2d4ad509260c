// Charts as SVG text. Large data is thinned or drawn as pixels, so a chart stays under 1 MB whatever it is given.
//
//   plot::Chart chart({.title = "Fit", .equal_aspect = true});
//   chart.line(x, y, {.label = "target", .color = plot::grey, .dashed = true});
//   std::string svg = chart.svg();
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace weft::plot {

struct Color {
  std::uint8_t red = 0, green = 0, blue = 0;

  bool operator==(const Color&) const = default;
};

inline constexpr Color blue{37, 99, 201}, orange{232, 119, 34}, green{22, 150, 110}, red{208, 52, 60},
    purple{133, 88, 196}, black{31, 36, 48}, grey{140, 147, 160}, light_grey{226, 230, 236}, white{255, 255, 255};

/// The colour of series number `index`.
Color palette(std::size_t index);
/// From near white at 0 to dark blue at 1.
Color sequential(double fraction);
/// From blue at -1 through near white to red at 1.
Color diverging(double fraction);

/// A view of floats or doubles: a vector, a span, or a pointer with a count and a stride. A chart copies what it gets.
class Values {
 public:
  Values() = default;
  Values(const float* data, std::size_t size, std::size_t stride = 1) : floats_(data), size_(size), stride_(stride) {}
  Values(const double* data, std::size_t size, std::size_t stride = 1) : doubles_(data), size_(size), stride_(stride) {}
  template <class Contiguous>
    requires requires(const Contiguous& values) { values.data(); }
  Values(const Contiguous& values) : Values(values.data(), static_cast<std::size_t>(values.size())) {}

  std::size_t size() const { return size_; }
  double operator[](std::size_t i) const { return floats_ != nullptr ? floats_[i * stride_] : doubles_[i * stride_]; }

 private:
  const float* floats_ = nullptr;
  const double* doubles_ = nullptr;
  std::size_t size_ = 0, stride_ = 1;
};

using Indices = std::span<const std::int32_t>;
using Range = std::pair<double, double>;

struct Style {
  std::string label;           ///< For the legend.
  std::optional<Color> color;  ///< By default the next of the palette.
  double width = 0;            ///< Of a line, or a dot's radius, in pixels; 0 picks one that suits the data.
  double opacity = 1;
  bool dashed = false;
  std::vector<Color> colors;   ///< One for each dot, segment, arrow, face or bar, in place of `color`.
  std::vector<double> widths;  ///< One for each dot, segment or arrow, in place of `width`.
};

struct ChartOptions {
  std::string title, x_label, y_label;
  int width = 560, height = 380;
  bool log_x = false, log_y = false;
  bool equal_aspect = false;
  bool axes = true;  ///< Ticks, their labels and grid lines.
  std::optional<Range> x_range, y_range;
  std::vector<std::string> x_categories;  ///< Names for x = 0, 1, 2 and so on, in place of numbers.
};

struct HeatMapOptions {
  std::vector<std::string> row_labels, column_labels;
  bool show_values = false;  ///< Writes each value in its cell, if there is room.
};

/// Later marks are drawn over earlier ones. Points that are not finite, or not positive on a log axis, are left out.
class Chart {
 public:
  explicit Chart(ChartOptions options = {});

  /// Joins the points in order; a point that is left out breaks the line.
  Chart& line(Values x, Values y, Style style = {});
  Chart& scatter(Values x, Values y, Style style = {});
  /// One filled outline.
  Chart& polygon(Values x, Values y, Style style = {});
  /// Filled faces, each given by `corners` consecutive indices into x and y.
  Chart& faces(Values x, Values y, Indices indices, int corners, Style style = {});
  /// Straight lines, each given by two consecutive indices into x and y.
  Chart& segments(Values x, Values y, Indices ends, Style style = {});
  /// As segments, with a head at each second end.
  Chart& arrows(Values x, Values y, Indices ends, Style style = {});
  /// Bars at x = 0, 1, 2 and so on, each with its value written above; name them with x_categories.
  Chart& bars(Values heights, Style style = {});
  Chart& error_bars(Values x, Values low, Values high, Style style = {});
  /// Fills between low and high, as for an interval around a line.
  Chart& band(Values x, Values low, Values high, Style style = {});
  /// Text centred just above a point.
  Chart& note(double x, double y, std::string text, Style style = {});

  /// A row-major matrix with row 0 on top, and a colour bar. Cell (row, column) is centred on x = column, y = row.
  Chart& heat_map(Values values, std::size_t rows, std::size_t columns, HeatMapOptions options = {});
  /// A heat map of the listed entries of a matrix of any size. Without values it shows their pattern.
  Chart& sparse_matrix(Indices row_of, Indices column_of, Values values, std::size_t rows, std::size_t columns);
  /// Planar pixels, [channel, row, column], from 0 to 1: grey, grey and alpha, RGB or RGBA. Placed as a heat map is.
  Chart& image(Values pixels, std::size_t channels, std::size_t rows, std::size_t columns);

  std::string svg() const;

  struct Contents;
  const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<Contents> contents_;  // Copies of a chart are the same chart.
};

/// Small multiples: the charts in rows of `columns`, each at its own size, as one SVG.
std::string grid(const std::vector<Chart>& charts, std::size_t columns, const std::string& title = "");

}  // namespace weft::plot
