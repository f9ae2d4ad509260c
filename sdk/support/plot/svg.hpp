// Pieces of SVG text.
#pragma once

#include "plot/painter.hpp"

namespace weft::plot {

/// To a tenth of a pixel.
void append_pixels(std::string& svg, double value);
std::string pixels(double value);
std::string hex(Color color);
/// The attributes x, y, width and height.
std::string placed(const Box& box);

struct Lettering {
  const char* anchor = "middle";
  Color color{92, 100, 114};
  double size = 12;
  int turn = 0;  ///< Degrees, clockwise.
  bool bold = false;
};

/// An estimate: the viewer chooses the font.
double text_width(std::string_view text, double size = 12);
/// Cut with an ellipsis to about `width` pixels.
std::string fitted(std::string_view text, double width, double size = 12);
std::string text_element(Point baseline, std::string_view text, const Lettering& lettering = {});

/// The picture as an embedded PNG, at half the resolution as often as the budget of bytes demands.
std::string image_element(Picture picture, const Box& box, std::size_t budget);

/// A whole document around the body.
std::string document(double width, double height, const std::string& body);

}  // namespace weft::plot
