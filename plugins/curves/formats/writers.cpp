#include "formats/writers.hpp"

#include <weft/error.hpp>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>

namespace curves {
namespace {

using weft::exact_number;

std::string rows(const Polygon& polygon, const char* before, char separator, const char* end) {
  std::string bytes;
  for (const Point point : polygon) {
    bytes.append(before).append(exact_number(point.x)).append(1, separator).append(exact_number(point.y)).append(end);
  }
  return bytes;
}

Polygon closed(Polygon polygon) {
  polygon.push_back(polygon.front());
  return polygon;
}

Polygon flipped(Polygon polygon) {
  for (Point& point : polygon) point.y = 0 - point.y;
  return polygon;
}

std::string svg_file(const Polygon& polygon) {
  const Box box = bounds(polygon);
  const double margin = box.size() / 50;
  return weft::text("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"", exact_number(box.low.x - margin), ' ',
                    exact_number(box.low.y - margin), ' ', box.high.x - box.low.x + 2 * margin, ' ',
                    box.high.y - box.low.y + 2 * margin, "\">\n<path fill=\"none\" stroke=\"black\" stroke-width=\"",
                    margin / 8, "\" stroke-linejoin=\"round\" d=\"M\n", rows(polygon, "", ' ', "\n"),
                    "Z\"/>\n</svg>\n");
}

/// Selig's order: from the trailing edge over the top to the nose, and back underneath.
std::string airfoil_file(Polygon polygon) {
  if (signed_area(polygon) < 0) std::reverse(polygon.begin() + 1, polygon.end());
  const Box box = bounds(polygon);
  if (polygon[0].x < box.high.x - 1e-3 * box.size()) std::ranges::rotate(polygon, std::ranges::max_element(polygon));
  return "Weft curve\n" + rows(closed(polygon), "", ' ', "\n");
}

std::string obj_file(const Polygon& polygon) {
  std::string bytes = rows(polygon, "v ", ' ', " 0\n") + "l";
  for (std::size_t index = 0; index <= polygon.size(); ++index)
    bytes += ' ' + std::to_string(index % polygon.size() + 1);
  return bytes + '\n';
}

}  // namespace

bool is_export_name(const std::string& name) {
  const std::string extension = weft::lower_case(std::filesystem::path(name).extension().string());
  return extension == ".csv" || extension == ".svg" || extension == ".dat" || extension == ".obj";
}

std::string outline_file(const std::string& name, const Polygon& polygon, bool y_down) {
  const std::string extension = weft::extension_of(name);
  if (extension == ".svg") return svg_file(y_down ? polygon : flipped(polygon));
  if (extension == ".dat") return airfoil_file(y_down ? flipped(polygon) : polygon);
  if (extension == ".obj") return obj_file(polygon);
  return "x,y\n" + rows(closed(polygon), "", ',', "\n");
}

}  // namespace curves
