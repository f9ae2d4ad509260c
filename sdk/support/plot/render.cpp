#include "plot/marks.hpp"
#include "plot/svg.hpp"
#include "weft/support/strings.hpp"

namespace weft::plot {
namespace {

/// Bytes for the marks and pictures of one SVG; the rest of a megabyte is for axes and text.
constexpr std::size_t document_budget = 800'000;
constexpr std::size_t text_budget = 100'000;

/// The topmost marks become paths for as long as half the budget lasts, and all beneath them one picture.
std::string draw_marks(const std::vector<Mark>& marks, const Frame& frame, std::size_t budget) {
  std::vector<std::string> paths;
  std::size_t beneath = marks.size();
  for (std::size_t left = budget / 2; beneath > 0; --beneath) {
    PathPainter painter(left);
    paint(marks[beneath - 1], frame, painter);
    std::optional<std::string> path = painter.finish();
    if (!path) break;
    left -= path->size();
    paths.push_back(std::move(*path));
  }
  std::string svg;
  if (beneath > 0) {
    PixelPainter painter(frame.box);
    for (std::size_t i = 0; i < beneath; ++i) paint(marks[i], frame, painter);
    svg = image_element(painter.finish(), frame.box, budget / 2);
  }
  for (auto path = paths.rbegin(); path != paths.rend(); ++path) svg += *path;
  return svg;
}

std::string draw_cell_values(const Matrix& matrix, const Frame& frame) {
  const double width = frame.box.width / static_cast<double>(matrix.columns);
  const double size = std::min(11.0, 0.75 * frame.box.height / static_cast<double>(matrix.rows));
  std::string svg;
  for (std::size_t i = 0; i < matrix.values.size() && size >= 7; ++i) {
    const std::string label = rounded_number(matrix.values[i], 2);
    if (text_width(label, size) > width || !std::isfinite(matrix.values[i])) continue;
    const std::size_t row = i / matrix.columns, column = i % matrix.columns;
    const Point centre = frame.pixel({static_cast<double>(column), static_cast<double>(row)});
    const Color ink = matrix.values[i] == 0 ? grey : (*matrix.scale)(matrix.values[i]).green < 135 ? white : black;
    svg += text_element({centre.x, centre.y + 0.35 * size}, label, {.color = ink, .size = size});
  }
  return svg;
}

std::string draw_text(const std::vector<Mark>& marks, const Frame& frame) {
  std::string svg;
  for (const Mark& mark : marks) {
    if (mark.kind != Mark::note && mark.kind != Mark::bars) continue;
    for (const Point& point : mark.points) {
      Point at = frame.pixel(point);
      const std::string label =
          mark.kind == Mark::note ? fitted(mark.text, frame.box.width) : rounded_number(point.y, 3);
      const bool room = mark.kind == Mark::note || text_width(label, 11) * mark.points.size() < frame.box.width;
      if (!is_shown(at) || !room || svg.size() > text_budget) continue;
      // A bar's value goes above its error bar.
      for (const Mark& other : mark.kind == Mark::bars ? std::span(marks) : std::span<const Mark>()) {
        for (const Point& end : other.kind == Mark::error_bars ? std::span(other.points) : std::span<const Point>()) {
          if (end.x == point.x) at.y = std::fmin(at.y, frame.pixel(end).y);
        }
      }
      svg += text_element({at.x, at.y - 6}, label,
                          {.color = mark.kind == Mark::note ? *mark.style.color : black, .size = 11});
    }
  }
  return svg;
}

std::string draw(const Chart::Contents& chart, std::size_t budget) {
  const Frame frame = frame_of(chart);
  const Box& box = frame.box;
  std::string svg = frame.svg;
  if (chart.matrix) {
    if (!chart.marks.empty()) budget /= 2;
    svg += image_element(chart.matrix->picture, box, budget) + draw_cell_values(*chart.matrix, frame);
  }
  // An inner document clips the marks to the plot, and needs no id that could clash in a page.
  svg += "<svg " + placed(box) + " viewBox=\"" + pixels(box.left) + " " + pixels(box.top) + " " + pixels(box.width) +
         " " + pixels(box.height) + "\">" + draw_marks(chart.marks, frame, budget) + "</svg>";
  return svg + draw_text(chart.marks, frame);
}

}  // namespace

std::string Chart::svg() const {
  return document(contents_->options.width, contents_->options.height, draw(*contents_, document_budget));
}

std::string grid(const std::vector<Chart>& charts, std::size_t columns, const std::string& title) {
  columns = std::max<std::size_t>(columns, 1);
  std::string body;
  double width = 1, top = title.empty() ? 0 : 28;
  for (std::size_t first = 0; first < charts.size(); first += columns) {
    double left = 0, height = 0;
    for (std::size_t i = first; i < std::min(first + columns, charts.size()); ++i) {
      const Chart::Contents& chart = charts[i].contents();
      body += "<g transform=\"translate(" + pixels(left) + " " + pixels(top) + ")\">" +
              draw(chart, document_budget / charts.size()) + "</g>";
      left += chart.options.width;
      height = std::max<double>(height, chart.options.height);
    }
    width = std::max(width, left);
    top += height;
  }
  body += text_element({10, 20}, fitted(title, width - 20, 14),
                       {.anchor = "start", .color = black, .size = 14, .bold = true});
  return document(width, std::max(top, 1.0), body);
}

}  // namespace weft::plot
