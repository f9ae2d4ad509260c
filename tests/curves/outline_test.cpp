#include "formats/outline.hpp"

#include "formats/writers.hpp"
#include "geometry/distance.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace curves;
using weft::testing::TemporaryFolder;

TEST_CASE("point tables are read by their column names and lose a repeated last point") {
  const TemporaryFolder folder;
  const std::string text =
      GENERATE("x,y\n0,0\n2.5,0\n1,1\n", "0 0\n2.5 0\n1 1\n0 1e-16\n",
               "My shape\nid;Y (mm);X (mm)\n1;0;0\n2;0;2,5\n3;1;1\n", "east,north\n0,0\n2.5,0\n1,1\n");
  CAPTURE(text);
  CHECK(read_outline(folder.write("a.CSV", text)).vertices == Polygon{{0, 0}, {2.5, 0}, {1, 1}});
}

TEST_CASE("points that outline nothing are refused with the cause") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(read_outline(folder.write("a.csv", "x,y\n0,0\n1,1\n0,0\n")), Says("at least 3 different points"));
  CHECK_THROWS_WITH(read_outline(folder.write("a.csv", "x,y\n0,0\n1,1\n3,3\n")), Says("on one line"));
  CHECK_THROWS_WITH(read_outline(folder.write("a.csv", "x,y\n0,0\n1,nan\n3,3\n")), Says("a.csv:3"));
  CHECK_THROWS_WITH(read_outline(folder.write("a.csv", "1,0,0\n2,1,0\n3,1,1\n")), Says("needs a header"));
  std::string shuffled;
  for (int row = 0; row < 50; ++row)
    shuffled += std::to_string(std::cos(2 * row)) + ',' + std::to_string(std::sin(2 * row)) + '\n';
  CHECK_THROWS_WITH(read_outline(folder.write("a.csv", shuffled)), Says("must follow each other"));
  CHECK_THROWS_WITH(read_outline(folder.write("a.obj", "v 0 0 0")), Says("fit_surface"));
}

TEST_CASE("exported files read back exactly") {
  const TemporaryFolder folder;
  const Polygon polygon{{1.000000001, 0}, {0.3, 0.1}, {-1e-7, 0}, {0.5, -1.0 / 3}};
  for (const std::string name : {"a.csv", "a.dat"}) {
    CHECK(read_outline(folder.write(name, outline_file(name, polygon, false))).vertices == polygon);
  }
  const Outline drawing = read_outline(folder.write("a.svg", outline_file("a.svg", polygon, true)));
  CHECK(drawing.y_down);
  CHECK(mean_squared_error(drawing.vertices, polygon) < 1e-30);
  CHECK_THAT(outline_file("a.obj", polygon, false), Says("v 0.3 0.1 0\n") && Says("l 1 2 3 4 1\n"));
}
