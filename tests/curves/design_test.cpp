#include <numbers>

#include "tests/support/catch.hpp"
#include "tests/support/probe.hpp"

using namespace weft::testing;
using std::numbers::pi;

namespace {

Probe measures(Json nodes) {
  for (const std::string name : {"area", "perimeter", "curvature"})
    nodes[name] = {{"type", "curves." + name}, {"in", "xy"}};
  nodes["thickness"] = {{"type", "curves.thickness"}, {"in", "xy"}, {"stations", {0.25, 0.5}}};
  return Probe(nodes);
}

}  // namespace

TEST_CASE("a circle of radius 2 has its known measures in either direction") {
  const bool clockwise = GENERATE(false, true);
  const double sign = clockwise ? -1 : 1;
  Probe probe = measures({{"t", {{"type", "core.linspace"}, {"count", 301}}},
                          {"circle", {{"type", "curves.circle"}, {"in", "t"}, {"clockwise", clockwise}}},
                          {"xy", {{"type", "core.add"}, {"in", {"circle", "circle"}}}}});
  check_close(probe.value("area"), {{}, {sign * 4 * pi}}, 1e-4);
  check_close(probe.value("perimeter"), {{}, {4 * pi}}, 1e-4);
  check_close(probe.value("curvature.bending"), {{}, {pi}}, 1e-3);
  check_close(probe.value("curvature.curvature"), {{301}, std::vector(301, sign / 2)}, 1e-3);
  check_close(probe.value("thickness"), {{2}, {2 * std::sqrt(3.0), 4}}, 1e-4);
}

TEST_CASE("a repeated last point changes no measure") {
  const Tensor xy = GENERATE(Tensor{{2, 3}, {0, 4, 0, 0, 0, 3}}, Tensor{{2, 4}, {0, 4, 0, 0, 0, 0, 3, 0}});
  Probe probe = measures({{"xy", constant(xy)}});
  check_close(probe.value("area"), {{}, {6}});
  check_close(probe.value("perimeter"), {{}, {12}});
  check_close(probe.value("thickness"), {{2}, {2.25, 1.5}});
  check_close(probe.value("curvature"), {{}, {4 / 3.5 + 36 / 4.5 + 16 / 4.0}});
}

TEST_CASE("a range penalty counts only what lies outside") {
  Probe probe({{"values", constant({{3}, {1, 4, 10}})},
               {"reference", constant({{3}, {2, 2, 2}})},
               {"range", {{"type", "loss.range"}, {"in", {"values", "reference"}}, {"low", 1}, {"high", 3}}}});
  check_close(probe.value("range"), {{}, {(0.25 + 0 + 4) / 3}});
  check_close(probe.value("range.least"), {{}, {0.5}});
}
