// Airfoil .dat files follow no standard: prose may stand before, between and after the rows, so they are no table.
#include <weft/error.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>

#include "formats/outline.hpp"

namespace curves {
namespace {

struct Row {
  Point point;
  std::size_t line;
};

/// The rows under one title.
struct Section {
  std::string title;
  std::vector<Row> rows;
};

std::vector<std::string> words_of(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const auto split = [&](std::string_view separators) {
    std::vector<std::string> words;
    for (std::size_t at = line.find_first_not_of(separators); at != std::string_view::npos;) {
      const std::size_t end = line.find_first_of(separators, at);
      words.emplace_back(line.substr(at, end - at));
      at = line.find_first_not_of(separators, end);
    }
    return words;
  };
  std::vector<std::string> words = split(" \t;|()\"");
  const auto has_decimal_comma = [](const std::string& word) {
    return std::ranges::count(word, ',') <= 1 && word.find('.') == std::string::npos && word.back() != ',';
  };
  if (words.size() < 2 || !std::ranges::all_of(words, has_decimal_comma)) return split(" \t;|()\",");
  for (std::string& word : words) std::ranges::replace(word, ',', '.');
  return words;
}

std::optional<double> coordinate(std::string word) {
  // Fortran writes the exponent of a double with a D.
  std::ranges::replace(word, 'D', 'e');
  if (word.starts_with("−")) word.replace(0, 3, "-");
  const std::optional<double> value = weft::parse_number(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool may_be_counts(Point row) {
  return std::min(row.x, row.y) >= 2 && row == Point{std::floor(row.x), std::floor(row.y)};
}

class Reader {
 public:
  explicit Reader(const std::string& name) : name_(name) {}

  void take(std::string_view line, std::size_t number) {
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) return;
    const std::optional<double> x = coordinate(words[0]);
    const std::optional<double> y = words.size() > 1 ? coordinate(words[1]) : std::nullopt;
    const bool flat = words.size() == 2 || (words.size() == 3 && coordinate(words[2]) == 0.0);
    if (x && y && flat) {
      add({{*x, *y}, number});
    } else if (x && words.size() == 2 && words[1].find_first_not_of(".-") == std::string::npos) {
      // Printed tables mark a station without a value by dots.
    } else if (prose_line_ == 0) {
      prose_ = weft::trimmed(line);
      prose_line_ = number;
      prose_has_number_ = (x || y) && words.size() <= 3;
    }
  }

  std::vector<Section> sections;

 private:
  void add(Row row) {
    if (sections.empty() || prose_line_ != 0) {
      if (!sections.empty() && prose_has_number_ && !is_complete(sections.back())) {
        throw weft::InputError(name_, ':', prose_line_, ": expected two numbers, but found ", weft::in_quotes(prose_));
      }
      // Prose in the middle of an outline is a heading, such as "Lower surface".
      if (sections.empty() || is_complete(sections.back())) sections.push_back({prose_, {}});
      prose_line_ = 0;
    }
    sections.back().rows.push_back(row);
  }

  /// Whether the rows cover the chord twice.
  static bool is_complete(const Section& section) {
    Box box;
    double travelled = 0;
    const std::size_t first = may_be_counts(section.rows[0].point) ? 1 : 0;
    for (std::size_t index = first; index < section.rows.size(); ++index) {
      box.include(section.rows[index].point);
      if (index > first) travelled += std::abs(section.rows[index].point.x - section.rows[index - 1].point.x);
    }
    const double chord = box.high.x - box.low.x;
    const double last = section.rows.back().point.x;
    return travelled > 0 && travelled > 1.5 * chord && std::min(last - box.low.x, box.high.x - last) < 0.02 * chord;
  }

  const std::string& name_;
  std::string prose_;
  std::size_t prose_line_ = 0;
  bool prose_has_number_ = false;
};

/// Where the second surface begins, if the points are two runs from nose to tail; else 0.
std::size_t second_surface(const Polygon& points) {
  const Box box = bounds(points);
  const double chord = box.high.x - box.low.x;
  const auto at_nose = [&](Point point) { return point.x < box.low.x + 0.05 * chord; };
  const auto at_tail = [&](Point point) { return point.x > box.high.x - 0.2 * chord; };
  if (points.size() < 4 || !at_nose(points.front()) || !at_tail(points.back())) return 0;
  for (std::size_t index = 2; index + 1 < points.size(); ++index) {
    if (at_tail(points[index - 1]) && at_nose(points[index])) return index;
  }
  return 0;
}

Polygon points_of(const Section& section, const std::string& name, std::vector<std::string>& notices) {
  Polygon points;
  for (const Row& row : section.rows) points.push_back(row.point);
  if (points.size() < 4) return points;
  // Lednicer's counts. They are sometimes swapped, so the points themselves say where the second surface begins.
  if (const Polygon rest(points.begin() + 1, points.end()); may_be_counts(points[0])) {
    const double promised = points[0].x + points[0].y;
    if (second_surface(rest) == 0 && bounds(rest).size() < std::min(points[0].x, points[0].y)) {
      throw weft::InputError(name, ':', section.rows[0].line, ": these counts promise an upper and a lower surface, ",
                             "each from nose to tail, but the ", rest.size(), " points below are not that");
    }
    if (second_surface(rest) != 0 && promised > static_cast<double>(rest.size())) {
      throw weft::InputError(name, ':', section.rows[0].line, ": these counts promise ", promised, " points, but only ",
                             rest.size(), " follow");
    }
    if (second_surface(rest) != 0) points = rest;
  }
  if (const Box others = bounds({points.begin(), points.end() - 1});
      others.squared_distance(points.back()) > 100 * others.size() * others.size()) {
    notices.push_back(
        weft::text("the point on line ", section.rows.back().line, " lies far from all others and is left out"));
    points.pop_back();
  }
  if (const auto split = static_cast<std::ptrdiff_t>(second_surface(points))) {
    std::reverse(points.begin(), points.begin() + split);
    points.erase(std::unique(points.begin(), points.end()), points.end());
  }
  if (const Box box = bounds(points); std::abs(box.low.x) < 0.5 && std::abs(box.high.x - 100) < 0.5) {
    notices.emplace_back("the coordinates are in percent of the chord, and are divided by 100");
    for (Point& point : points) point = {point.x / 100, point.y / 100};
  }
  return points;
}

}  // namespace

Outline parse_airfoil(std::string_view bytes, const std::string& name, const Selection& selection) {
  Reader reader(name);
  for (std::size_t line = 1; !bytes.empty(); ++line) {
    const std::size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
    reader.take(bytes.substr(0, end), line);
    bytes.remove_prefix(std::min(end + (bytes.substr(end, 2) == "\r\n" ? 2 : 1), bytes.size()));
  }
  // A pair of numbers in the prose after the points is no airfoil.
  std::erase_if(reader.sections, [](const Section& section) { return section.rows.size() < 3; });
  if (reader.sections.empty())
    throw weft::InputError(name, ": found no airfoil, which is three or more rows of \"x y\"");
  Outline outline;
  std::vector<Candidate> candidates;
  for (const Section& section : reader.sections) {
    candidates.push_back({points_of(section, name, outline.notices), section.title,
                          weft::text("the points from line ", section.rows[0].line)});
  }
  const bool first_of_several = selection.empty() && candidates.size() > 1;
  if (first_of_several) {
    outline.notices.push_back(weft::text("the file holds ", candidates.size(),
                                         " airfoils and the first is read; set \"outline\" to choose another"));
  }
  outline.vertices = select_outline(std::move(candidates), first_of_several ? "1" : selection, name);
  return outline;
}

}  // namespace curves
