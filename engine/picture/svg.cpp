#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <algorithm>

#include "engine/picture/layers.hpp"

namespace weft::engine {
namespace {

constexpr double box_height = 38;
constexpr double layer_height = 70;
constexpr double margin = 8;
constexpr double arrow_length = 6;

/// Fonts differ, so this allows for a wide one.
double width_of(const Box& box) {
  return 16 + std::max(8.2 * static_cast<double>(box.title.size()), 6.2 * static_cast<double>(box.type.size()));
}

/// The arrows that end at `vertex`, which spread over its top in the order in which they arrive.
std::string arrows_into(const Vertex& vertex, const std::vector<Vertex>& vertices) {
  std::vector<double> starts;
  for (const int upper : vertex.above) starts.push_back(vertices[upper].centre);
  std::ranges::sort(starts);
  const auto count = static_cast<double>(starts.size());
  const double spacing = std::min(14.0, vertex.width / (count + 1));
  const double top = vertex.layer * layer_height;
  const double from = top - layer_height + box_height;
  const bool box = vertex.width > 0;
  const double to = box ? top - arrow_length : top;
  std::string paths;
  double end = vertex.centre - spacing * (count - 1) / 2;
  for (const double start : starts) {
    paths += fmt::format(R"(<path d="M{0:.1f} {1}C{0:.1f} {2} {3:.1f} {2} {3:.1f} {4}{5}/>)", start, from,
                         (from + to) / 2, end, to, box ? R"x(" marker-end="url(#head)")x" : text('v', box_height, '"'));
    end += spacing;
  }
  return paths + "\n";
}

std::string drawing_of(const Box& box, const Vertex& vertex) {
  return fmt::format(
      R"x(<g transform="translate({:.1f} {})"{}><rect x="{:.1f}" width="{:.1f}" height="{}" rx="7" fill="{}" )x"
      R"(stroke="#b4bbc9"/><text y="16" font-size="13" font-weight="600" fill="#1f2430">{}</text>)"
      R"(<text y="31" font-size="11" fill="#5c6472">{}</text></g>)"
      "\n",
      vertex.centre, vertex.layer * layer_height, box.used ? "" : R"( opacity="0.5" stroke-dasharray="4 3")",
      -vertex.width / 2, vertex.width, box_height, box.fill, escape_markup(box.title), escape_markup(box.type));
}

}  // namespace

std::string svg_of(const Diagram& diagram) {
  std::vector<double> widths;
  std::ranges::transform(diagram.boxes, std::back_inserter(widths), width_of);
  const std::vector<Vertex> vertices = place_in_layers(diagram, widths);
  double width = 0;
  double height = 0;
  std::string arrows;
  std::string boxes;
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    const Vertex& vertex = vertices[index];
    width = std::max(width, vertex.centre + vertex.width / 2);
    height = std::max(height, vertex.layer * layer_height + box_height);
    arrows += arrows_into(vertex, vertices);
    if (index < diagram.boxes.size()) boxes += drawing_of(diagram.boxes[index], vertex);
  }
  if (diagram.omitted > 0) {
    height += 24;
    boxes +=
        fmt::format(R"(<text y="{}" font-size="13" text-anchor="start">and {} more</text>)", height, diagram.omitted);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="{2} {2} {0:.0f} {1:.0f}" )"
      R"(font-family="system-ui, sans-serif" text-anchor="middle">)"
      R"(<marker id="head" viewBox="0 0 6 6" refY="3" markerUnits="userSpaceOnUse" markerWidth="6" markerHeight="6" )"
      R"(orient="90"><path d="M0 0 6 3 0 6z" fill="#7c8596"/></marker>)"
      R"(<g fill="none" stroke="#7c8596" stroke-width="1.2">{3}</g>{4}</svg>)"
      "\n",
      width + 2 * margin, height + 2 * margin, -margin, arrows, boxes);
}

}  // namespace weft::engine
