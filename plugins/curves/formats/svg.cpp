// Collects the outlines that an SVG file draws, in the units of its viewBox.
#include <weft/error.hpp>
#include <weft/support/strings.hpp>

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <map>

#include "formats/outline.hpp"
#include "formats/strokes.hpp"
#include "formats/svg_path.hpp"

namespace curves {
namespace {

using Element = pugi::xml_node;
constexpr int depth_limit = 128;
constexpr std::size_t element_limit = 200'000;

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// From the style attribute, which wins, or else the attribute of that name. Empty if it is inherited.
std::string_view property(Element element, const char* name) {
  std::string_view value = element.attribute(name).value();
  for (std::string_view style = element.attribute("style").value(); !style.empty();) {
    const std::string_view rule = style.substr(0, style.find(';'));
    style.remove_prefix(std::min(rule.size() + 1, style.size()));
    if (weft::trimmed(rule.substr(0, rule.find(':'))) == name) value = rule.substr(rule.find(':') + 1);
  }
  value = weft::trimmed(value);
  return value == "inherit" ? "" : value;
}

/// A <switch> draws only the first child that asks for no extension or language.
bool is_choosable(Element child) {
  const std::string_view kind = local_name(child.name());
  return child.type() == pugi::node_element && kind != "title" && kind != "desc" && kind != "metadata" &&
         !child.attribute("requiredExtensions") && !child.attribute("systemLanguage");
}

/// What an element inherits.
struct Context {
  Transform transform;
  Point viewport{100, 100};
  bool filled = true, visible = true;
  int depth = 0;
};

/// In user units; `whole` is what a percentage refers to.
double length(Element element, const char* name, double whole, double fallback = 0) {
  const std::string_view value = weft::trimmed(element.attribute(name).value());
  if (value.empty() || value == "auto") return fallback;
  const std::array<std::pair<std::string_view, double>, 9> units{{{"", 1},
                                                                  {"px", 1},
                                                                  {"in", 96},
                                                                  {"cm", 96 / 2.54},
                                                                  {"mm", 96 / 25.4},
                                                                  {"pt", 96.0 / 72},
                                                                  {"pc", 16},
                                                                  {"em", 16},
                                                                  {"%", whole / 100}}};
  for (const auto& [unit, factor] : units) {
    if (!value.ends_with(unit)) continue;
    if (const auto number = weft::parse_number(value.substr(0, value.size() - unit.size()))) return *number * factor;
  }
  throw std::invalid_argument(weft::text(name, '=', weft::in_quotes(value), " is not a length"));
}

/// The corner and the size of the element's viewBox.
std::optional<std::pair<Point, Point>> view_box(Element element) {
  std::string numbers = element.attribute("viewBox").value();
  std::ranges::replace(numbers, ',', ' ');
  std::istringstream stream(numbers);
  Point corner, size;
  if (stream >> corner.x >> corner.y >> size.x >> size.y && size.x > 0 && size.y > 0) return {{corner, size}};
  return std::nullopt;
}

/// Fits the viewBox of an inner <svg> or a <symbol> into the size that it or its <use> gives.
void enter_viewport(Element element, Element user, Context& context) {
  const Point outer = context.viewport;
  const Point size{length(user, "width", outer.x, length(element, "width", outer.x, outer.x)),
                   length(user, "height", outer.y, length(element, "height", outer.y, outer.y))};
  Transform fit{.origin = {length(element, "x", outer.x), length(element, "y", outer.y)}};
  context.viewport = size;
  if (const auto box = view_box(element)) {
    const auto [corner, inner] = *box;
    const std::string_view aspect = element.attribute("preserveAspectRatio").value();
    const auto says = [&](const char* word) { return aspect.find(word) != std::string_view::npos; };
    Point scale{size.x / inner.x, size.y / inner.y};
    if (!says("none")) scale.x = scale.y = says("slice") ? std::max(scale.x, scale.y) : std::min(scale.x, scale.y);
    const Point align{says("xMin") ? 0 : says("xMax") ? 1 : 0.5, says("YMin") ? 0 : says("YMax") ? 1 : 0.5};
    const Point shift{align.x * (size.x - scale.x * inner.x) - scale.x * corner.x,
                      align.y * (size.y - scale.y * inner.y) - scale.y * corner.y};
    fit = fit * Transform{{scale.x, 0}, {0, scale.y}, shift};
    context.viewport = inner;
  }
  context.transform = context.transform * fit;
}

std::string spelled(std::initializer_list<double> numbers) {
  std::string words;
  for (const double number : numbers) words += weft::exact_number(number) + ' ';
  return words;
}

std::string rounded_rectangle(Point corner, Point size, Point radius) {
  if (size.x <= 0 || size.y <= 0) return "";
  const double rx = std::clamp(radius.x, 0.0, size.x / 2), ry = std::clamp(radius.y, 0.0, size.y / 2);
  const double left = corner.x, top = corner.y, right = left + size.x, bottom = top + size.y;
  const auto arc = [&](double x, double y) { return "A" + spelled({rx, ry, 0, 0, 1, x, y}); };
  return "M" + spelled({left + rx, top, right - rx, top}) + arc(right, top + ry) + "V" + spelled({bottom - ry}) +
         arc(right - rx, bottom) + "H" + spelled({left + rx}) + arc(left, bottom - ry) + "V" + spelled({top + ry}) +
         arc(left + rx, top) + "Z";
}

std::string ellipse(Point centre, Point radius) {
  if (radius.x <= 0 || radius.y <= 0) return "";
  const auto arc = [&](double x, double y) {
    return "A" + spelled({radius.x, radius.y, 0, 0, 1, centre.x + x, centre.y + y});
  };
  return "M" + spelled({centre.x + radius.x, centre.y}) + arc(0, radius.y) + arc(-radius.x, 0) + arc(0, -radius.y) +
         arc(radius.x, 0) + "Z";
}

/// The path that SVG 2 gives as the equivalent of a basic shape; empty for any other element.
std::string path_of(Element element, Point viewport) {
  const std::string_view kind = local_name(element.name());
  const auto pair = [&](const char* x, const char* y) {
    return Point{length(element, x, viewport.x), length(element, y, viewport.y)};
  };
  const auto radii = [&] {
    const Point given = pair("rx", "ry");
    return Point{length(element, "rx", viewport.x, given.y), length(element, "ry", viewport.y, given.x)};
  };
  const std::string points(weft::trimmed(element.attribute("points").value()));
  if (kind == "path") return element.attribute("d").value();
  if (kind == "polygon" && !points.empty()) return "M" + points + "Z";
  if (kind == "polyline" && !points.empty()) return "M" + points;
  if (kind == "rect") return rounded_rectangle(pair("x", "y"), pair("width", "height"), radii());
  if (kind == "ellipse") return ellipse(pair("cx", "cy"), radii());
  if (kind == "circle") {
    const double radius = length(element, "r", std::sqrt(dot(viewport, viewport) / 2));
    return ellipse(pair("cx", "cy"), {radius, radius});
  }
  if (kind != "line") return "";
  const Point from = pair("x1", "y1"), to = pair("x2", "y2");
  return "M" + spelled({from.x, from.y, to.x, to.y});
}

class Drawing {
 public:
  Drawing(std::string_view bytes, const std::string& name) : name_(name) {
    for (std::size_t at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1)) {
      line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
    }
    const auto parsed = document_.load_buffer(bytes.data(), bytes.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed)
      throw weft::InputError(name, ':', line(parsed.offset), ": not well-formed XML: ", parsed.description());
    const Element root = document_.document_element();
    if (local_name(root.name()) != "svg") {
      throw weft::InputError(name, ':', line(root.offset_debug()), ": the outermost element is not <svg>");
    }
    document_.find_node([&](Element element) {
      if (const pugi::xml_attribute id = element.attribute("id")) by_id_.emplace(id.value(), element);
      return false;
    });
    visit(root, {}, {});
  }

  std::vector<Candidate> closed, open;

 private:
  std::ptrdiff_t line(std::ptrdiff_t offset) const {
    return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
  }

  /// `user` is the <use> that draws this element, if any.
  void visit(Element element, Element user, Context context) {
    if (element.type() != pugi::node_element || property(element, "display") == "none") return;
    try {
      if (++context.depth > depth_limit) throw std::invalid_argument("elements nest or refer to each other too deeply");
      if (++visited_ > element_limit) throw std::invalid_argument("the drawing has too many elements");
      if (const auto fill = property(element, "fill"); !fill.empty()) context.filled = fill != "none";
      if (const auto seen = property(element, "visibility"); !seen.empty()) context.visible = seen == "visible";
      context.transform = context.transform * parse_transform(property(element, "transform"));
      draw(element, user, context);
    } catch (const std::invalid_argument& error) {
      throw weft::InputError(name_, ':', line(element.offset_debug()), ": <", element.name(), ">: ", error.what());
    }
  }

  void draw(Element element, Element user, Context context) {
    const std::string_view kind = local_name(element.name());
    if (kind == "use") return draw_use(element, context);
    if (context.depth == 1) {
      const auto box = view_box(element);
      context.viewport =
          box ? box->second : Point{length(element, "width", 100, 100), length(element, "height", 100, 100)};
    } else if (kind == "svg" || (kind == "symbol" && user)) {
      enter_viewport(element, user, context);
    } else if (kind != "g" && kind != "a" && kind != "switch") {
      return draw_shape(element, context);
    }
    if (kind == "switch") return visit(element.find_child(is_choosable), {}, context);
    for (const Element child : element.children()) visit(child, {}, context);
  }

  void draw_use(Element use, Context context) {
    std::string_view link;
    for (const pugi::xml_attribute attribute : use.attributes()) {
      if (local_name(attribute.name()) == "href") link = attribute.value();
    }
    const auto used = link.starts_with('#') ? by_id_.find(link.substr(1)) : by_id_.end();
    if (used == by_id_.end()) throw std::invalid_argument("this file has no element " + weft::in_quotes(link));
    const Point shift{length(use, "x", context.viewport.x), length(use, "y", context.viewport.y)};
    context.transform = context.transform * Transform{.origin = shift};
    visit(used->second, use, context);
  }

  void draw_shape(Element element, const Context& context) {
    if (!context.visible) return;
    const std::string path = path_of(element, context.viewport);
    if ((path_bytes_ += path.size()) > outline_file_limit)
      throw std::invalid_argument("the drawing has too many curves");
    for (Stroke& stroke : parse_path_data(path)) {
      if ((points_ += stroke.points.size()) > svg_point_limit)
        throw std::invalid_argument("the drawing has too many curves");
      for (Point& point : stroke.points) {
        point = context.transform(point);
        if (!std::isfinite(dot(point, point))) throw std::invalid_argument("a coordinate is too large or not a number");
      }
      // A fill closes its subpath, and a closed line outlines nothing.
      const bool closes = stroke.closed || context.filled;
      const bool outlines = closes && without_repeats(stroke.points).size() >= 3;
      if (stroke.closed && outlines && stroke.points.back() != stroke.points[0])
        stroke.points.push_back(stroke.points[0]);
      if (stroke.points.size() < 2) continue;
      (outlines ? closed : open)
          .push_back({std::move(stroke.points), element.attribute("id").value(),
                      weft::text('<', element.name(), "> on line ", line(element.offset_debug()))});
    }
  }

  const std::string& name_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
  std::map<std::string_view, Element> by_id_;
  std::size_t visited_ = 0, points_ = 0, path_bytes_ = 0;
};

}  // namespace

Outline parse_svg(std::string_view bytes, const std::string& name, const Selection& selection) {
  Drawing drawing(bytes, name);
  std::vector<Candidate> outlines = std::move(drawing.closed);
  std::vector<Candidate> loose;
  for (Candidate& chain : joined_end_to_end(std::move(drawing.open))) {
    if (without_repeats(chain.vertices).size() >= 3)
      (ends_meet(chain.vertices) ? outlines : loose).push_back(std::move(chain));
  }
  if (outlines.empty()) outlines = std::move(loose);
  if (outlines.empty()) {
    throw weft::InputError(name, ": the drawing has no outline; text and images must first be converted to paths");
  }
  return {select_outline(std::move(outlines), selection, name), true};
}

}  // namespace curves
