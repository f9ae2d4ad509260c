// Outlines as files hold them. Every reader throws an InputError that begins with the file's name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "geometry/polygon.hpp"

namespace curves {

struct Outline {
  /// In the file's units and order, without a last point that repeats the first.
  Polygon vertices;
  /// As in SVG.
  bool y_down = false;
  /// What the user should be told about this reading.
  std::vector<std::string> notices;
};

inline constexpr std::size_t outline_file_limit = std::size_t{256} << 20;

/// Which outline of a file with several: its number from 1, its id, or "largest". Empty if there should be only one.
using Selection = std::string;

/// A table with the columns x and y.
Outline parse_point_table(std::string_view bytes, const std::string& name);
/// Airfoil coordinates in Selig's or Lednicer's order; the outline has Selig's.
Outline parse_airfoil(std::string_view bytes, const std::string& name, const Selection& selection = "");
Outline parse_svg(std::string_view bytes, const std::string& name, const Selection& selection = "");

bool is_outline_file(const std::filesystem::path& path);
/// Reads by the file's extension, and refuses an outline that encloses nothing.
Outline read_outline(const std::filesystem::path& path, const Selection& selection = "");

struct Candidate {
  Polygon vertices;
  std::string id;
  /// Where it is, such as "<path> on line 4".
  std::string place;
};

/// The candidate that `selection` names. The error lists them all.
Polygon select_outline(std::vector<Candidate> candidates, const Selection& selection, const std::string& name);

}  // namespace curves
