#include <algorithm>
#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/probe.hpp"

using namespace weft::testing;

namespace {

/// For each point of `from`, the distances to all of `to`.
std::vector<std::vector<double>> all_distances(const Tensor& from, const Tensor& to) {
  std::vector<std::vector<double>> rows(from.shape[1], std::vector<double>(to.shape[1]));
  for (std::int64_t i = 0; i < from.shape[1]; ++i) {
    for (std::int64_t j = 0; j < to.shape[1]; ++j) {
      for (std::int64_t axis = 0; axis < from.shape[0]; ++axis) {
        rows[i][j] = std::hypot(rows[i][j], from.data[axis * from.shape[1] + i] - to.data[axis * to.shape[1] + j]);
      }
    }
  }
  return rows;
}

}  // namespace

TEST_CASE("the losses between curves match the reference") {
  for (const std::string op : {"mse", "mae", "max_abs_error", "max_squared_error", "smooth_max_squared_error",
                               "chamfer", "hausdorff", "smooth_hausdorff", "usdf"}) {
    for (const Case& known : reference_cases("curve_losses", op)) {
      INFO(known.name);
      const Json params = known.params.is_object() ? known.params : Json::object();
      Json loss{{"type", "loss." + op}, {"in", {"candidate", "target"}}};
      if (params.contains("tau")) loss["tau"] = params["tau"];
      if (params.contains("grid_res")) loss["resolution"] = params["grid_res"];
      if (params.value("box", Json()).is_array()) loss["box"] = params["box"];
      Probe probe({{"candidate", constant(known.inputs.at("candidate").transposed())},
                   {"target", constant(known.inputs.at("target").transposed())},
                   {"loss", loss}});
      // Inputs are rounded to 32 bits. A tau of 1e-4 magnifies that, and near 100 it turns a gap of 5e-4 by 1e-2.
      const double tolerance = known.name.ends_with("origin") ? 1e-2 : params.value("tau", 1.0) < 1e-3 ? 2e-3 : 2e-5;
      check_close(probe.value("loss"), known.outputs.at("loss"));
      // The published gradient for a moving box is not the derivative of the value, and is not offered.
      if (!params.value("box_gradient", true)) continue;
      check_close(probe.gradients(known.seed_gradient, {"candidate"}).at("candidate"),
                  known.gradients.at("candidate").transposed(), tolerance);
    }
  }
}

TEST_CASE("the spatial index finds what a search of all pairs finds") {
  const int dimensions = GENERATE(2, 3);
  // Whole numbers give many equal points and ties.
  const bool on_grid = GENERATE(false, true);
  Tensor a{{dimensions, 333}, {}}, b{{dimensions, 517}, {}};
  for (Tensor* points : {&a, &b}) {
    for (int index = 0; index < dimensions * points->shape[1]; ++index) {
      const double value = std::sin(index * index * 0.37 + static_cast<double>(points->shape[1]));
      points->data.push_back(on_grid ? std::round(value * (points == &a ? 2 : 3)) : value);
    }
  }
  const double tau = 0.01;
  double chamfer = 0, hausdorff = 0, soft_sum = 0;
  for (const auto& rows : {all_distances(a, b), all_distances(b, a)}) {
    for (const auto& row : rows) {
      const double nearest = std::ranges::min(row);
      chamfer += nearest * nearest / static_cast<double>(rows.size());
      hausdorff = std::max(hausdorff, nearest);
      double sum = 0;
      for (const double distance : row) sum += std::exp(-distance / tau);
      soft_sum += 1 / sum;
    }
  }
  Probe probe({{"a", constant(a)},
               {"b", constant(b)},
               {"chamfer", {{"type", "loss.chamfer"}, {"in", {"a", "b"}}}},
               {"hausdorff", {{"type", "loss.hausdorff"}, {"in", {"a", "b"}}}},
               {"smooth", {{"type", "loss.smooth_hausdorff"}, {"in", {"a", "b"}}, {"tau", tau}}}});
  CHECK(probe.value("chamfer").data[0] == Approx(chamfer).epsilon(1e-4));
  CHECK(probe.value("hausdorff").data[0] == Approx(hausdorff).epsilon(1e-5));
  CHECK(probe.value("smooth").data[0] == Approx(tau * std::log(soft_sum)).epsilon(1e-4));
}

TEST_CASE("a point that is not finite makes every curve loss NaN") {
  for (const std::string op : {"mae", "max_abs_error", "max_squared_error", "smooth_max_squared_error", "chamfer",
                               "hausdorff", "smooth_hausdorff", "usdf"}) {
    INFO(op);
    Probe probe({{"big", constant({{2, 3}, {0, 1e30, 1, 2, 3, 4}})},
                 {"infinite", {{"type", "core.multiply"}, {"in", {"big", "big"}}}},
                 {"broken", {{"type", "core.add"}, {"in", {"infinite", "infinite"}}, {"factors", {1, -1}}}},
                 {"fine", constant({{2, 3}, {0, 1, 1, 2, 3, 4}})},
                 {"loss", {{"type", "loss." + op}, {"in", {"broken", "fine"}}}}});
    CHECK(std::isnan(probe.value("loss").data[0]));
  }
}
