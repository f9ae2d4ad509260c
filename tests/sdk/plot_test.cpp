#include "weft/support/plot.hpp"

#include <cmath>
#include <iterator>
#include <random>
#include <sstream>

#include "tests/support/catch.hpp"

using namespace weft::plot;

namespace {

using Numbers = std::vector<double>;

Numbers noise(std::size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  Numbers values(count);
  for (double& value : values) value = static_cast<double>(random()) / std::minstd_rand::max();
  return values;
}

/// The coordinates of the last path.
Numbers last_path(const std::string& svg) {
  std::istringstream stream(svg.substr(svg.rfind("d=\"M") + 4));
  return {std::istream_iterator<double>(stream), {}};
}

}  // namespace

TEST_CASE("Equal aspect gives both axes one scale with y upwards") {
  const Numbers path = last_path(Chart({.equal_aspect = true}).line(Numbers{0, 1}, Numbers{0, 3}).svg());
  REQUIRE(path.size() == 4);
  CHECK(path[1] - path[3] == Approx(3 * (path[2] - path[0])).margin(0.5));
}

TEST_CASE("A log axis spaces decades evenly and labels them") {
  const std::string svg = Chart({.log_y = true}).line(Numbers{0, 1, 2}, Numbers{1, 1e-3, 1e-6}).svg();
  const Numbers path = last_path(svg);
  CHECK(path.at(3) - path.at(1) == Approx(path.at(5) - path.at(3)).margin(0.2));
  CHECK_THAT(svg, Says(">1e-6<") && Says(">0.01<"));
}

TEST_CASE("Text in a chart stays text") {
  const std::string attack = "<script>&";
  Chart chart({.title = attack, .x_label = attack, .y_label = attack, .x_categories = {attack}});
  chart.bars(Numbers{1}, {.label = attack}).note(0, 0.5, attack);
  Chart map;
  map.heat_map(Numbers{1}, 1, 1, {{attack}, {attack}, true});
  CHECK_THAT(grid({chart, map}, 2, attack), !Says("<script") && Says("&lt;script&gt;&amp;"));
}

TEST_CASE("Empty and constant and extreme data give finite coordinates") {
  const Numbers cases[] = {
      {}, {0}, {5, 5}, {NAN, INFINITY}, {-1e308, 1e308}, {1e-320, 2e-320}, {1e15, 1e15 + 1}, {-1, 1e299}};
  for (const Numbers& values : cases) {
    for (const bool flag : {false, true}) {
      Chart chart({.log_y = flag, .equal_aspect = !flag});
      chart.line(values, values).scatter(values, values).polygon(values, values).bars(values);
      chart.error_bars(values, values, values).band(values, values, values);
      Chart map;
      map.heat_map(values, 1, values.size(), {.show_values = true});
      CHECK_THAT(grid({chart, map}, 2), !Says("nan") && !Says("inf") && !Says("922337203685"));
    }
  }
}

TEST_CASE("Thinning a long line keeps its spike") {
  Numbers x(200'000), y(x.size(), 0);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<double>(i);
  y[123'457] = 1;
  const Numbers path = last_path(Chart().line(x, y).svg());
  double highest = path.at(1);
  for (std::size_t i = 1; i < path.size(); i += 2) highest = std::min(highest, path[i]);
  CHECK(path.size() < 5000);
  CHECK(path[1] - highest > 300);
}

TEST_CASE("A million points or edges or pixels stay under a megabyte") {
  constexpr std::int32_t side = 1000;
  Numbers x = noise(side * side, 1), y = noise(side * side, 2);
  CHECK(Chart().scatter(x, y).svg().size() < 1'000'000);
  CHECK(Chart().image(x, 1, side, side).svg().size() < 1'000'000);
  CHECK(Chart().heat_map(x, side, side).svg().size() < 1'000'000);
  std::vector<std::int32_t> ends;
  for (std::int32_t i = 0; i < side * side; ++i) {
    const std::int32_t row = i / side;
    x[i] += i % side;
    y[i] += row;
    ends.insert(ends.end(), {i, i % side == 0 ? i : i - 1});
  }
  const std::string svg = Chart().segments(x, y, ends).line(Numbers{0, side}, Numbers{0, side}, {.color = red}).svg();
  CHECK(svg.size() < 1'000'000);
  CHECK(svg.find("<image") < svg.find("#d0343c"));
}
