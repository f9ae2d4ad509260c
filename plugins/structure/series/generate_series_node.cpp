#include <weft/node.hpp>

#include "series.hpp"

namespace structure {
namespace {

struct GenerateSeries {
  static void declare(weft::Declaration& node) {
    node.summary("Tracks of gusty drifters in a field of eddies, measured with noise, drawn from the run's seed.");
    node.integer("count", "How many tracks.").by_default(200).range(1, 1e5);
    node.integer("length", "Rows in each.").by_default(40).range(1, 1000);
    node.output("series", Series::record);
    node.constant();
    node.example(R"({"tracks": {"type": "structure.generate_series", "count": "$n"}})", 5, 1000);
  }

  explicit GenerateSeries(const weft::Parameters& parameters)
      : count(parameters.integer("count")), length(parameters.integer("length")) {}

  void forward(const weft::Call& call, weft::Make out) const {
    weft::Random random = call.random();
    Series series{.columns = {"x", "y"}};
    for (Index track = 0; track < count; ++track) {
      double x = random.uniform(-3, 3), y = random.uniform(-3, 3), gust_x = 0, gust_y = 0;
      for (Index step = 0; step < length; ++step) {
        series.values.insert(series.values.end(), {x + 0.01 * random.normal(), y + 0.01 * random.normal()});
        series.times.push_back(static_cast<double>(step));
        gust_x = 0.8 * gust_x + 0.015 * random.normal();
        gust_y = 0.8 * gust_y + 0.015 * random.normal();
        x += 0.3 * std::sin(x) * std::cos(y) + gust_x;
        y += -0.3 * std::cos(x) * std::sin(y) + gust_y;
      }
      series.end_series(weft::text("track ", track));
    }
    series.make(out);
  }

  Index count, length;
};

}  // namespace

WEFT_NODE(GenerateSeries, "structure.generate_series");

}  // namespace structure
