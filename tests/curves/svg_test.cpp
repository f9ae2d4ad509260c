#include <numbers>

#include "formats/outline.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace curves;
using std::numbers::pi;

namespace {

Polygon drawn(const std::string& elements, const Selection& selection = "") {
  return parse_svg("<svg width='20mm' height='1in' viewBox='0 0 200 100'>\n" + elements + "</svg>", "a.svg", selection)
      .vertices;
}

double area(const std::string& elements, const Selection& selection = "") {
  return std::abs(signed_area(drawn(elements, selection)));
}

}  // namespace

TEST_CASE("SVG shapes and path spellings enclose the right area") {
  const auto [elements, expected] = GENERATE(table<std::string, double>({
      {"<rect width='50%' height='1in'/>", 9600},
      {"<rect width='4' height='2' ry='5'/>", 2 * pi},
      {"<circle r='2'/>", 4 * pi},
      {"<ellipse rx='2' ry='3' transform='rotate(30 1 1)skewX(20)'/>", 6 * pi},
      {"<polygon points='0,0 4,0 0,3'/>", 6},
      {"<path d='M0 0h1.5.5v1e-3H0z'/>", 2e-3},
      {"<path d='M0 0a1 1 0 011 1H0z'/>", pi / 4},
      {"<rect width='2' height='3' visibility='inherit'/>", 6},
      {"<switch><foreignObject requiredExtensions='a'/><rect width='2' height='3'/><circle r='9'/></switch>", 6},
      {"<path d='M0 0a.1.1 0 0 0 2 0z'/>", pi / 2},
      {"<path d='M0 0Q1 2 2 0z'/>", 4.0 / 3},
      {"<path d='M0 0C0 1 1 1 1 0S0 0 0 0'/>", 0.6 + 0.3},
      {"<g transform='scale(2)'><g transform='matrix(3 0 0 1 5 5)'><rect width='1' height='1'/></g></g>", 12},
      {"<defs><rect id='a' width='1' height='2'/></defs><use href='#a' transform='scale(3)'/>", 18},
      {"<symbol id='a' viewBox='0 0 1 1'><rect width='1' height='1'/></symbol><use href='#a' width='5' height='9'/>",
       25},
      {"<circle r='9' style='display: none'/><rect width='1' height='2'/><path d='M0 0 5 5'/>", 2},
      {"<g fill='none'><line x2='4'/><path d='M0 3 0 0'/><polyline points='0 3 4 0.0001'/></g>", 6},
  }));
  CAPTURE(elements);
  CHECK(area(elements) == Approx(expected).epsilon(1e-4));
}

TEST_CASE("one of several SVG outlines is chosen by number or id or size") {
  const std::string two = "<rect id='door' width='1' height='2'/>\n<rect width='3' height='4'/>";
  CHECK_THROWS_WITH(drawn(two), Says("2 outlines") && Says("1: <rect> on line 2, id \"door\", area 2"));
  CHECK(area(two, "2") == 12);
  CHECK(area(two, "door") == 2);
  CHECK(area(two, "largest") == 12);
  CHECK_THROWS_WITH(drawn(two, "3"), Says("no outline \"3\""));
}

TEST_CASE("a damaged SVG file is refused at its line") {
  CHECK_THROWS_WITH(drawn("<path d='M0 0L1 2Lx'/>"),
                    Says("a.svg:2: <path>: cannot read the path data after the point (1, 2)"));
  CHECK_THROWS_WITH(drawn("<g>"), Says("a.svg:2: not well-formed"));
  CHECK_THROWS_WITH(drawn("<rect width='wide' height='1'/>"), Says("is not a length"));
  CHECK_THROWS_WITH(drawn("<g id='a'><use href='#a'/></g>"), Says("too deeply"));
  CHECK_THROWS_WITH(drawn("<text>A</text>"), Says("converted to paths"));
}

TEST_CASE("real SVG files give their known outlines") {
  const auto folder = weft::testing::shared_data("svg");
  if (!folder) return;
  const auto read = [&](const char* name, const char* selection = "") {
    return read_outline(*folder / name, selection).vertices;
  };
  CHECK(std::abs(signed_area(read("icon_cloud.svg"))) == Approx(191.088).epsilon(1e-4));
  CHECK(perimeter(read("icon_gear.svg", "largest")) == Approx(56.729).epsilon(1e-4));
  CHECK(read("icon_star.svg").size() == 10);
  CHECK(std::abs(signed_area(read("icon_image.svg", "1"))) == Approx(320.566).epsilon(1e-4));
  CHECK(perimeter(read("bunny.svg")) == Approx(395.032).epsilon(1e-4));
  CHECK(perimeter(read("snowflake_fractal.svg")) == Approx(1219.145).epsilon(1e-2));
  CHECK(bounds(read("flag_jp.svg", "2")).high.x == Approx(320.054 + 149.204).epsilon(1e-5));
  CHECK_THROWS_WITH(read("flag_kr.svg"), Says("16 outlines"));
  CHECK(bounds(read("flag_kr.svg", "10")).low.y == Approx(206.866 - 60).epsilon(1e-4));
}
