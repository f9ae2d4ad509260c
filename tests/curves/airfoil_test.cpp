#include "formats/outline.hpp"
#include "geometry/crossings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace curves;
using weft::testing::shared_data;

namespace {

const Polygon diamond{{1, 0}, {0.5, 0.1}, {0, 0}, {0.5, -0.05}, {1, -0.01}};

Polygon points(const std::string& text) { return parse_airfoil(text, "a.dat").vertices; }

}  // namespace

TEST_CASE("every spelling of an airfoil gives Selig's order") {
  const std::string text = GENERATE(
      "Name\n1 0\n0.5 0.1\n0 0\n0.5 -0.05\n1 -0.01\n", "1 0\r.5 .1\r0 0\r.5 -.05\r1 -1.0D-2",
      "NACA 0012\r\n1,0\r\n0.5, 0.1\r\n\r\n0,0\r\n0.5,-0.05\r\n1,-0.01\r\nfrom a report of 1945\r\n",
      "Name\n1,0\t0,0\n0,5\t0,1\n0\t0\n0,5\t-0,05\n1\t-0,01\n",
      "Name\n-2 3 -2.5 3.5\n1 ......\n1 (0)\n0.5 0.1\n0 0\n0.5 -0.05\n1 (-0.01)\n10000 0\n",
      "Name\n100 0\n50 10\n0 0\n50 -5\n100 -1\n", "Name\n3. 3.\n\n0 0\n0.5 0.1\n1 0\n\n0 0\n0.5 -0.05\n1 -0.01\n",
      "Name\nUpper\n0 0\n0.5 0.1\n1 0\nLower\n0 0\n0.5 -0.05\n1 -0.01\n");
  CAPTURE(text);
  CHECK(points(text) == diamond);
}

TEST_CASE("two airfoils in one file are never joined") {
  const std::string text = "A\n1 0\n0.5 0.1\n0 0\n0.5 -0.05\n1 -0.01\nB\n1 0\n0.5 0.2\n0 0\n0.5 -0.2\n1 0\n";
  CHECK(points(text) == diamond);
  CHECK_THAT(parse_airfoil(text, "a.dat").notices.at(0), Says("2 airfoils"));
  CHECK(parse_airfoil(text, "a.dat", "B").vertices[1].y == 0.2);
}

TEST_CASE("a damaged airfoil file is refused at its line") {
  CHECK_THROWS_WITH(points("A\n1 0\n0.5 O.1\n0 0\n0.5 -0.05\n1 0\n"), Says("a.dat:3: expected two numbers"));
  CHECK_THROWS_WITH(points("A\n3 9\n0 0\n0.5 0.1\n1 0\n0 0\n0.5 -0.05\n1 0\n"),
                    Says("a.dat:2: these counts promise 12"));
  CHECK_THROWS_WITH(points("only prose\n"), Says("found no airfoil"));
}

TEST_CASE("real airfoil files with quirks are read as their authors meant") {
  const auto folder = shared_data("airfoils");
  if (!folder) return;
  struct Known {
    const char* name;
    std::size_t points;
    double area;
    const char* notice;
  };
  // A last point that repeats the first is not counted.
  for (const Known known : std::initializer_list<Known>{{"quirks/ah93w480b", 113, 0.400636, "gap"},
                                                        {"quirks/nasasc2-0714", 97, 0.093240, ""},
                                                        {"quirks/ag24", 160, 0.053156, ""},
                                                        {"quirks/goe795sm", 68, 0.056905, ""},
                                                        {"quirks/goe187", 33, 0.055866, ""},
                                                        {"quirks/n642415", 50, 0.094240, "percent"},
                                                        {"quirks/naca4412", 35, 0.082111, "left out"},
                                                        {"quirks/e850", 66, 0.053454, ""},
                                                        {"quirks/s1221", 72, 0.062115, "2 airfoils"},
                                                        {"quirks/sd7003", 61, 0.053558, "crosses"},
                                                        {"quirks/e378", 60, 0.012539, "2 times"},
                                                        {"quirks/mh112", 61, 0.062055, "gap of 0.1387"},
                                                        {"quirks/tasopt-c090", 299, 0.062098, ""},
                                                        {"lednicer/b737c", 44, 0.066070, ""},
                                                        {"selig/naca0006", 35, 0.040906, ""}}) {
    CAPTURE(known.name);
    const Outline outline = read_outline(*folder / (std::string(known.name) + ".dat"));
    CHECK(outline.vertices.size() == known.points);
    CHECK(signed_area(outline.vertices) == Approx(known.area).margin(1e-6));
    REQUIRE(outline.notices.size() == (*known.notice == 0 ? 0 : 1));
    if (*known.notice != 0) CHECK_THAT(outline.notices[0], Says(known.notice));
  }
  for (const std::string twin : {"clarky.dat", "n0012.dat", "n63412.dat"}) {
    CHECK(read_outline(*folder / "lednicer" / twin).vertices == read_outline(*folder / "selig" / twin).vertices);
  }
}
