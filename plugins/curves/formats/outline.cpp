#include "formats/outline.hpp"

#include <weft/error.hpp>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>

#include "geometry/crossings.hpp"

namespace curves {
namespace {

Outline parse_by_extension(const std::filesystem::path& path, const Selection& selection) {
  const std::string name = path.string();
  const std::string extension = weft::extension_of(path);
  if (!is_outline_file(path)) {
    throw weft::InputError(name, ": an outline is read from a .csv, .tsv, .txt, .svg or .dat file; for a mesh, see ",
                           "curves.mesh and pipelines/curves/fit_surface.json");
  }
  const std::string bytes = weft::read_text(path, outline_file_limit);
  if (extension == ".svg") return parse_svg(bytes, name, selection);
  if (extension == ".dat") return parse_airfoil(bytes, name, selection);
  Outline outline = parse_point_table(bytes, name);
  outline.vertices = select_outline({{outline.vertices, "", "the table"}}, selection, name);
  return outline;
}

void check_extent(const Polygon& polygon, const std::string& name) {
  const Polygon distinct = without_repeats(polygon);
  if (distinct.size() < 3) {
    throw weft::InputError(name, ": an outline needs at least 3 different points, but this has ", distinct.size());
  }
  const auto in_range = [](Point point) { return std::abs(point.x) < 1e30 && std::abs(point.y) < 1e30; };
  if (!std::ranges::all_of(distinct, in_range) || bounds(distinct).size() < 1e-30) {
    throw weft::InputError(name, ": an outline's coordinates must be below 1e30, and its size above 1e-30");
  }
  const Point far = *std::ranges::max_element(distinct, {}, [&](Point point) { return distance(point, distinct[0]); });
  const Point chord = far - distinct[0];
  const auto on_chord = [&](Point point) { return std::abs(cross(chord, point - far)) <= 1e-9 * dot(chord, chord); };
  if (std::ranges::all_of(distinct, on_chord)) {
    throw weft::InputError(name, ": all points lie on one line, so they outline nothing");
  }
}

void notice_gap(Outline& outline) {
  const Polygon& vertices = outline.vertices;
  const double gap = distance(vertices.front(), vertices.back());
  double longest = 0;
  for (std::size_t end = 1; end < vertices.size(); ++end) {
    longest = std::max(longest, distance(vertices[end - 1], vertices[end]));
  }
  if (gap > 2 * longest && gap > 0.02 * bounds(vertices).size()) {
    outline.notices.push_back("there is a gap of " + weft::rounded_number(gap) +
                              " between the last point and the first, which a straight line closes");
  }
}

void notice_crossings(Outline& outline, const std::string& name) {
  constexpr std::size_t most_counted = 1000;
  const Polygon distinct = without_repeats(outline.vertices);
  const std::vector<Crossing> found = crossings(distinct, most_counted);
  if (found.empty()) return;
  const bool jumps_about = perimeter(distinct) > 0.1 * bounds(distinct).size() * static_cast<double>(distinct.size());
  if (jumps_about && found.size() >= std::min(2 * distinct.size(), most_counted)) {
    throw weft::InputError(name, ": the points jump to and fro; they must follow each other along the outline");
  }
  const Point place = distinct[found[0].first];
  const std::string times = weft::text(found.size(), found.size() == most_counted ? " or more" : "", " times, first");
  outline.notices.push_back(weft::text("the outline crosses or touches itself ", found.size() == 1 ? "once" : times,
                                       " near (", weft::rounded_number(place.x), ", ", weft::rounded_number(place.y),
                                       "); the fit is the nearest simple curve"));
}

std::string listing(const std::vector<Candidate>& candidates) {
  constexpr std::size_t most_listed = 20;
  std::string lines;
  for (std::size_t index = 0; index < std::min(candidates.size(), most_listed); ++index) {
    const Candidate& one = candidates[index];
    lines += weft::text("\n  ", index + 1, ": ", one.place, one.id.empty() ? "" : ", id " + weft::in_quotes(one.id),
                        ", area ", weft::rounded_number(std::abs(signed_area(one.vertices))));
  }
  return candidates.size() > most_listed ? lines + "\n  ..." : lines;
}

}  // namespace

bool is_outline_file(const std::filesystem::path& path) {
  const std::string extension = weft::extension_of(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".svg" ||
         extension == ".dat";
}

Outline read_outline(const std::filesystem::path& path, const Selection& selection) {
  Outline outline = parse_by_extension(path, selection);
  Polygon& vertices = outline.vertices;
  check_extent(vertices, path.string());
  // A computed outline, such as a circle from sines, closes only up to rounding.
  if (distance(vertices.front(), vertices.back()) <= 1e-6 * bounds(vertices).size() && vertices.size() > 3) {
    vertices.pop_back();
  } else {
    notice_gap(outline);
  }
  notice_crossings(outline, path.string());
  for (std::string& notice : outline.notices) notice = path.string() + ": " + notice;
  return outline;
}

Polygon select_outline(std::vector<Candidate> candidates, const Selection& selection, const std::string& name) {
  if (selection.empty() && candidates.size() == 1) return std::move(candidates[0].vertices);
  if (selection == "largest") {
    return std::ranges::max_element(candidates, {},
                                    [](const Candidate& one) { return std::abs(signed_area(one.vertices)); })
        ->vertices;
  }
  std::vector<std::size_t> matches;
  for (std::size_t index = 0; index < candidates.size() && !selection.empty(); ++index) {
    if (selection == std::to_string(index + 1)) return std::move(candidates[index].vertices);
    if (selection == candidates[index].id) matches.push_back(index);
  }
  if (matches.size() == 1) return std::move(candidates[matches[0]].vertices);
  const std::string problem = selection.empty() ? weft::text("the file holds ", candidates.size(), " outlines")
                              : matches.empty() ? "there is no outline " + weft::in_quotes(selection)
                                                : "several outlines have the id " + weft::in_quotes(selection);
  throw weft::InputError(name, ": ", problem,
                         "; set \"outline\" to a number, an id or \"largest\":", listing(candidates));
}

}  // namespace curves
