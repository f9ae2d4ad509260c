#include "tests/io/run_nodes.hpp"
#include "tests/support/catch.hpp"

using namespace weft::testing;

namespace {

/// The figure that this plot node saves, or else the error.
std::string figure_of(const std::string& node) {
  const TemporaryFolder folder;
  const Finished run = run_save(folder, R"("xy": {"type": "core.random", "shape": [2, 9]},
      "t": {"type": "core.linspace", "count": 2}, "images": {"type": "core.random", "shape": [3, 7, 4, 5]},
      "save": {"file": "figure.svg", "title": "Mine", )" +
                                            node + "}");
  if (run.status != 0) return run.err;
  CHECK_THAT(contents(folder / "out/report.html"), Says("<figcaption>Mine</figcaption>"));
  return contents(folder / "out/figure.svg");
}

}  // namespace

TEST_CASE("Curves are named in a legend with the target beneath") {
  const std::string svg = figure_of(R"("type": "plot.curves", "in": {"fit": "xy", "target": "xy"})");
  REQUIRE_THAT(svg, Says(">fit<") && Says(">target<"));
  CHECK(svg.rfind("stroke-width=\"5\"") < svg.rfind("stroke-width=\"1.8\""));
  CHECK_THAT(figure_of(R"("type": "plot.curves", "in": {"a": "xy", "b": "xy"}, "columns": 2)"), Says("width=\"370\""));
  CHECK_THAT(figure_of(R"("type": "plot.curves", "in": {"fit": "t"})"), Says("must be [2, points]"));
}

TEST_CASE("Each column of a series is a line against x") {
  CHECK_THAT(figure_of(R"("type": "plot.lines", "in": {"x": "t", "y": "xy"})"), Says(">y 8<") && !Says(">x<"));
  CHECK_THAT(figure_of(R"("type": "plot.lines", "in": {"x": "xy", "y": "t"})"), Says("\"x\" has 18 values"));
}

TEST_CASE("No more images are shown than were asked for or exist") {
  CHECK_THAT(figure_of(R"("type": "plot.images", "in": {"a": "images"}, "count": 2)"), Says(">a 1<") && !Says(">a 2<"));
  CHECK_THAT(figure_of(R"("type": "plot.images", "in": {"a": "images"})"), Says(">a 2<") && !Says(">a 3<"));
  CHECK_THAT(figure_of(R"("type": "plot.images", "in": {"a": "xy"})"), Says("must be [image, channel, row, column]"));
}
