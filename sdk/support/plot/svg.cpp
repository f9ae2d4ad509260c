#include "plot/svg.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "weft/support/image.hpp"
#include "weft/support/strings.hpp"

namespace weft::plot {
namespace {

constexpr double letter_width = 0.56;

bool begins_character(char byte) { return (byte & 0xC0) != 0x80; }

Picture halved(const Picture& picture) {
  Picture half{(picture.width + 1) / 2, (picture.height + 1) / 2, picture.channels};
  const auto at = [&](std::size_t row, std::size_t column, std::size_t channel) {
    const std::size_t pixel = std::min(row, picture.height - 1) * picture.width + std::min(column, picture.width - 1);
    return picture.pixels[pixel * picture.channels + channel];
  };
  for (std::size_t row = 0; row < picture.height; row += 2) {
    for (std::size_t column = 0; column < picture.width; column += 2) {
      for (std::size_t channel = 0; channel < picture.channels; ++channel) {
        // Weighted by alpha, or the colour of invisible pixels would bleed into the visible ones.
        int sum = 0, weights = 0;
        for (std::size_t corner = 0; corner < 4; ++corner) {
          const std::size_t y = row + corner / 2, x = column + corner % 2;
          const int weight = picture.channels == 4 && channel < 3 ? at(y, x, 3) : 1;
          sum += weight * at(y, x, channel);
          weights += weight;
        }
        half.pixels.push_back(sum / std::max(weights, 1));
      }
    }
  }
  return half;
}

double signed_area(std::span<const Point> outline) {
  double twice = 0;
  Point previous = outline.back();
  for (const Point point : outline) {
    twice += previous.x * point.y - point.x * previous.y;
    previous = point;
  }
  return twice / 2;
}

std::string path_start(const Pen& pen, bool filled) {
  std::string start = "<path ";
  if (filled) start += "fill=\"" + hex(pen.color) + "\" ";
  if (pen.width > 0) start += "stroke=\"" + hex(pen.color) + "\" stroke-width=\"" + pixels(pen.width) + "\" ";
  if (pen.opacity < 1) start += "opacity=\"" + rounded_number(pen.opacity, 2) + "\" ";
  if (pen.dashed) start += "stroke-dasharray=\"" + pixels(2 * pen.width + 1) + " " + pixels(2 * pen.width + 2) + "\" ";
  return start + "d=\"";
}

}  // namespace

void append_pixels(std::string& svg, double value) {
  const long tenths = std::lround(std::abs(value) * 10);
  if (value < 0 && tenths != 0) svg += '-';
  std::array<char, 24> digits;
  svg.append(digits.data(),
             std::to_chars(digits.data(), digits.data() + digits.size(), tenths / 10).ptr - digits.data());
  if (tenths % 10 == 0) return;
  svg += '.';
  svg += static_cast<char>('0' + tenths % 10);
}

std::string pixels(double value) {
  std::string digits;
  append_pixels(digits, value);
  return digits;
}

std::string hex(Color color) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string code = "#";
  for (const std::uint8_t part : {color.red, color.green, color.blue}) code += {digits[part / 16], digits[part % 16]};
  return code;
}

std::string placed(const Box& box) {
  return "x=\"" + pixels(box.left) + "\" y=\"" + pixels(box.top) + "\" width=\"" + pixels(box.width) + "\" height=\"" +
         pixels(box.height) + "\"";
}

double text_width(std::string_view text, double size) {
  return letter_width * size * static_cast<double>(std::ranges::count_if(text, begins_character));
}

std::string fitted(std::string_view text, double width, double size) {
  if (text_width(text, size) <= width + 0.01) return std::string(text);
  std::size_t end = 0;
  for (double used = 2 * letter_width * size; end < text.size(); ++end) {
    if (!begins_character(text[end])) continue;
    if (used > width) break;
    used += letter_width * size;
  }
  return std::string(text.substr(0, end)) + "…";
}

std::string text_element(Point baseline, std::string_view text, const Lettering& lettering) {
  if (text.empty()) return "";
  const std::string x = pixels(baseline.x), y = pixels(baseline.y);
  std::string element = "<text x=\"" + x + "\" y=\"" + y + "\" text-anchor=\"" + lettering.anchor + "\" fill=\"" +
                        hex(lettering.color) + "\"";
  if (lettering.size != 12) element += " font-size=\"" + pixels(lettering.size) + "\"";
  if (lettering.bold) element += " font-weight=\"600\"";
  if (lettering.turn != 0) element += " transform=\"rotate(" + pixels(lettering.turn) + " " + x + " " + y + ")\"";
  return element + ">" + escape_markup(text) + "</text>";
}

std::string image_element(Picture picture, const Box& box, std::size_t budget) {
  const auto encode = [&] {
    return encode_png(picture.pixels.data(), picture.width, picture.height, picture.channels);
  };
  std::string png = encode();
  while (png.size() / 3 * 4 > budget && picture.width * picture.height > 1) {
    picture = halved(picture);
    png = encode();
  }
  const bool enlarged = picture.width < box.width || picture.height < box.height;
  return "<image " + placed(box) + (enlarged ? " style=\"image-rendering:pixelated\"" : "") +
         " preserveAspectRatio=\"none\" href=\"" + data_uri("image/png", png) + "\"/>";
}

std::string document(double width, double height, const std::string& body) {
  return "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + pixels(width) + "\" height=\"" + pixels(height) +
         "\" viewBox=\"0 0 " + pixels(width) + " " + pixels(height) +
         "\" font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\" font-size=\"12\" fill=\"none\" "
         "stroke-linecap=\"round\" stroke-linejoin=\"round\"><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>" +
         body + "</svg>\n";
}

void PathPainter::add(std::span<const Point> points, const Pen& pen, bool filled) {
  if (points.empty() || svg_.size() > budget_) return;
  if (open_path_ != std::pair{pen, filled}) {
    if (open_path_) svg_ += "\"/>";
    svg_ += path_start(pen, filled);
    open_path_ = {pen, filled};
  }
  // Outlines in one path must turn the same way, or their overlap would be left empty.
  const bool backwards = filled && signed_area(points) < 0;
  for (std::size_t i = 0; i < points.size() && svg_.size() <= budget_; ++i) {
    const Point point = points[backwards ? points.size() - 1 - i : i];
    svg_ += i == 0 ? 'M' : ' ';
    append_pixels(svg_, point.x);
    svg_ += ' ';
    append_pixels(svg_, point.y);
  }
  if (filled) svg_ += 'Z';
  if (!filled && points.size() == 1) svg_ += "h0";
}

std::optional<std::string> PathPainter::finish() {
  if (open_path_) svg_ += "\"/>";
  if (svg_.size() > budget_) return std::nullopt;
  return std::move(svg_);
}

}  // namespace weft::plot
