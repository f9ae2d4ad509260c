#include "plots/drawing.hpp"
#include "prediction/outlook.hpp"

namespace simplicial {
namespace {

namespace plot = weft::plot;

constexpr std::size_t drawn_steps = 8;

std::span<const Id> recent(const Outlook& outlook) {
  return outlook.past.last(std::min(outlook.past.size(), drawn_steps));
}

plot::Chart overview(const Drawing& drawing, std::span<const Outlook> outlooks) {
  std::vector<Id> pasts;
  std::array<std::vector<Id>, 3> routes;
  for (const Outlook& outlook : outlooks) {
    if (outlook.steps.empty()) continue;
    Drawing::append_steps(pasts, recent(outlook));
    const int verdict = outlook.future.empty() ? 0 : outlook.future[0] == outlook.steps[0][0].vertex ? 1 : 2;
    const std::vector<Id> route = outlook.route();
    Drawing::append_steps(routes[verdict], std::span(route).first(verdict == 0 ? route.size() : 2));
  }
  plot::Chart chart = drawing.chart("", 900);
  chart.segments(drawing.x, drawing.y, pasts,
                 {.label = "last steps", .color = plot::grey, .width = 1.4, .opacity = 0.7});
  const std::array<plot::Style, 3> styles{{{.label = "predicted", .color = plot::orange, .width = 2.2},
                                           {.label = "predicted rightly", .color = plot::blue, .width = 2.2},
                                           {.label = "predicted wrongly", .color = plot::red, .width = 2.2}}};
  for (const int verdict : {2, 1, 0}) {
    if (!routes[verdict].empty()) chart.arrows(drawing.x, drawing.y, routes[verdict], styles[verdict]);
  }
  return chart;
}

plot::Chart close_up(const Drawing& drawing, const Outlook& outlook) {
  std::vector<Id> focus = outlook.route();
  focus.insert(focus.end(), recent(outlook).begin(), recent(outlook).end());
  plot::Chart chart = drawing.chart(outlook.name, 340, focus);
  if (outlook.steps.empty()) return chart;
  std::vector<double> x, y;
  plot::Style dots{.color = plot::orange, .opacity = 0.45};
  for (const Guess& guess : outlook.steps[0]) {
    x.push_back(drawing.x[guess.vertex]);
    y.push_back(drawing.y[guess.vertex]);
    dots.widths.push_back(1 + 12 * std::sqrt(guess.probability));
  }
  chart.scatter(x, y, dots);
  drawing.add_walk(chart, recent(outlook), {.label = "walk", .color = plot::black, .width = 1.8});
  drawing.add_walk(chart, outlook.route(), {.label = "predicted", .color = plot::orange, .width = 2.2});
  if (!outlook.future.empty()) {
    const std::array next_x{drawing.x[outlook.future[0]]};
    const std::array next_y{drawing.y[outlook.future[0]]};
    chart.scatter(next_x, next_y, {.label = "came next", .color = plot::blue, .width = 4});
  }
  return chart;
}

}  // namespace

void draw_outlooks(const weft::Call& call, const Complex& complex, const std::vector<Outlook>& outlooks) {
  const Drawing drawing(complex);
  const std::span all(outlooks);
  const std::size_t shown = std::min<std::size_t>(all.size(), 300);
  call.figure(weft::text("The predicted step of ", shown, " walks"), overview(drawing, all.first(shown)).svg());
  std::vector<plot::Chart> charts;
  for (const Outlook& outlook : all.first(std::min<std::size_t>(all.size(), 3)))
    charts.push_back(close_up(drawing, outlook));
  call.figure("Predictions close up; a disc's area is the probability of the first step", plot::grid(charts, 3));
}

}  // namespace simplicial
