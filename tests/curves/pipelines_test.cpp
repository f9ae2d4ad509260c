#include <algorithm>

#include "formats/outline.hpp"
#include "formats/writers.hpp"
#include "geometry/crossings.hpp"
#include "geometry/distance.hpp"
#include "geometry/surface.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace curves;
using namespace weft::testing;

namespace {

/// A finished run of a shipped pipeline.
struct Run {
  Run(const std::string& pipeline, const std::vector<std::string>& settings, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"run", source_path("pipelines/curves/" + pipeline + ".json"), "--threads", "1",
                                         "--out", file("")});
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    const Finished finished = run_weft(arguments);
    messages = finished.err;
    INFO(messages);
    REQUIRE(finished.status == 0);
  }

  std::filesystem::path file(const std::string& name) const { return folder / "run" / name; }
  double operator[](const std::string& name) const { return metric(file(""), name); }
  Polygon curve(const std::string& name = "curve.csv") const { return read_outline(file(name)).vertices; }

  TemporaryFolder folder;
  std::string messages;
};

std::string target(const std::filesystem::path& file) { return "target=" + file.string(); }

/// The errors of five seeds, in order.
std::vector<double> tutorial_errors(const std::vector<std::string>& settings) {
  std::vector<double> errors;
  for (int seed = 0; seed < 5; ++seed)
    errors.push_back(Run("injective_mse", settings, {"--seed", std::to_string(seed)})["mse"]);
  std::ranges::sort(errors);
  return errors;
}

const Polygon boot{{0, 0}, {5, 0}, {5, 1.5}, {2.2, 2}, {2, 6}, {0.3, 6.1}};

}  // namespace

TEST_CASE("the tutorial network fits the circle and the square") {
  CHECK(tutorial_errors({"target=circle"})[2] < 1e-4);
  CHECK(tutorial_errors({"target=square"})[2] <= 1e-3);
}

TEST_CASE("the tutorial network fits the clockwise bunny from every start") {
  const auto bunny = shared_data("shapes/bunny.csv");
  if (!bunny) return;
  const std::vector<double> errors = tutorial_errors({target(*bunny), "layers=4"});
  CHECK(errors[2] <= 1.1e-2);
  CHECK(errors[4] < 2e-2);
}

TEST_CASE("layers without the guarantee are reported") {
  CHECK_THAT(Run("injective_mse", {"activation=prelu_free", "epochs=5"}).messages, Says("not guaranteed"));
  CHECK_THAT(Run("injective_mse", {"matrix=plain", "epochs=5"}).messages, Says("not guaranteed"));
  CHECK_THAT(Run("injective_mse", {"activation=prelu", "epochs=5"}).messages, !Says("not guaranteed"));
}

TEST_CASE("the other published networks learn and the gallery is drawn") {
  CHECK(Run("monotone", {"points=200", "epochs=1000"})["mse"] < 1e-3);
  CHECK(Run("radius", {"points=200", "epochs=1000"})["mse"] < 2e-3);
  CHECK_THAT(contents(Run("gallery", {}).file("report.html")), Says("smooth_min_max"));
}

TEST_CASE("a fit comes back in its target's units and direction and first point") {
  const TemporaryFolder folder;
  Polygon other = boot;
  std::ranges::reverse(other);
  std::ranges::rotate(other, other.begin() + 2);
  for (Point& point : other) point = 1000 * point + Point{1e6, -40};
  const auto fit = [&](const Polygon& polygon) {
    return Run("fit",
               {target(folder.write("a.csv", outline_file("a.csv", polygon, false))), "points=200", "epochs=600"});
  };
  const Run first = fit(boot), second = fit(other);
  // Training magnifies the rounding of the coordinates, so the errors agree only roughly.
  CHECK(std::abs(std::log10(second["mse"] / first["mse"]) - 6) < 0.5);
  CHECK(signed_area(second.curve()) == Approx(signed_area(other)).epsilon(1e-3));
  CHECK(distance(second.curve()[0], other[0]) < 50);
  CHECK(hausdorff_distance(second.curve(), other) == Approx(second["max_distance"]).epsilon(1e-3));
}

TEST_CASE("stored weights give the same curve at any resolution without the target") {
  const Run fit("fit", {"target=airfoil", "points=101", "epochs=1000"});
  const Run same("resample", {"points=101"}, {"--weights", fit.file("weights.safetensors")});
  const Run fine("resample", {"points=5000"}, {"--weights", fit.file("weights.safetensors")});
  CHECK(same.curve() == fit.curve());
  CHECK(fine.curve().size() >= 4999);
  CHECK(hausdorff_distance(fine.curve(), fit.curve()) < 1e-2);
  CHECK_THAT(Run("resample", {}).messages, Says("no fit was loaded"));
}

TEST_CASE("a target that crosses itself gets a notice and the nearest simple fit") {
  const TemporaryFolder folder;
  const Run run("fit", {target(folder.write("bow.csv", "x,y\n0,0\n2,1\n2,0\n0,1.2\n")), "points=300", "epochs=1500"});
  CHECK_THAT(run.messages, Says("crosses or touches itself once"));
  CHECK(run["max_distance"] < 0.03);
  CHECK(crossings(run.curve()).empty());
}

TEST_CASE("each loss can drive a fit") {
  const std::string loss = GENERATE("mae", "max_abs_error", "max_squared_error", "smooth_max_squared_error", "chamfer",
                                    "hausdorff", "smooth_hausdorff", "usdf");
  CAPTURE(loss);
  CHECK(Run("fit", {"target=heart", "loss=" + loss, "points=400", "epochs=2000", "layers=24"})["max_distance"] < 0.03);
}

TEST_CASE("the default fit is 50 times closer than published") {
  const auto folder = shared_data("shapes");
  if (!folder) return;
  const auto [name, limit] = GENERATE(table<std::string, double>(
      {{"bunny", 1.6e-6}, {"heart", 1e-7}, {"hand", 1.1e-6}, {"puzzle", 7.6e-7}, {"airplane", 1.2e-6}}));
  CAPTURE(name);
  const Run run("fit", {target(*folder / (name + ".csv"))});
  CHECK(run["mse"] <= limit);
  CHECK(crossings(run.curve()).empty());
}

TEST_CASE("the default fit follows an airfoil to 5e-4 of its chord") {
  std::string source = GENERATE("airfoil", "s1223", "ls417");
  if (source != "airfoil") {
    const auto file = shared_data("airfoils/selig/" + source + ".dat");
    if (!file) return;
    source = *file;
  }
  const Run run("fit", {target(source)});
  CHECK(run["max_distance"] <= 5e-4);
  CHECK(crossings(run.curve("curve.dat")).empty());
}

TEST_CASE("the shortest outline of a given area is a circle") {
  const Run run("design",
                {"objective=perimeter", "closeness=0", "thickness=0", "area=1.2", "points=200", "epochs=1500"});
  CHECK(run["area_ratio"] == Approx(1.2).epsilon(0.01));
  CHECK(run["perimeter"] == Approx(std::sqrt(4 * 3.14159 * run["area"])).epsilon(0.005));
}

TEST_CASE("fairing lowers the bending energy and keeps area and thickness") {
  const Run run("design", {"epochs=1000"});
  CHECK(run["bending"] < run["bending_before"] / 3);
  CHECK(run["area_ratio"] == Approx(1).epsilon(0.01));
  CHECK(run["thickness_ratio"] > 0.89);
}

TEST_CASE("a family fits a folder and all its blends are simple") {
  const TemporaryFolder folder;
  folder.write("boot.csv", outline_file("boot.csv", boot, false));
  folder.write("disc.svg", "<svg><circle r='2'/></svg>");
  folder.write("wedge.dat", "wedge\n1 0\n0.3 0.2\n0 0\n0.3 -0.1\n");
  const Run run("family", {"shapes=" + folder.path().string(), "to=disc", "points=150", "epochs=600"});
  CHECK(run["mse"] < 1e-3);
  CHECK(run["simple"] == 1);
  CHECK_THAT(contents(run.file("interpolation.csv")), Says("shape,x,y\n0,") && Says("\n0.4,"));
}

TEST_CASE("a fitted surface with limbs is nearly as close as sampling allows") {
  const Run run("fit_surface", {"points=2000", "epochs=600", "layers=32", "export.subdivisions=5"});
  CHECK(run["chamfer"] < 1.5 * run["floor"]);
}

TEST_CASE("a fit winds into a spiral instead of jamming") { CHECK(Run("fit", {"target=spiral"})["mse"] < 2e-3); }

TEST_CASE("a fit stays close between its samples") {
  CHECK(Run("fit", {"target=gear", "points=200", "epochs=2000", "export.points=20000"})["max_distance"] < 8e-3);
}

TEST_CASE("a fitted surface is watertight and in its target's units") {
  const TemporaryFolder folder;
  const auto open_box = folder.write("box.off",
                                     "OFF\n8 5 0\n0 0 0\n30 0 0\n30 20 0\n0 20 0\n0 0 10\n30 0 10\n30 20 10\n0 20 10\n"
                                     "4 0 3 2 1\n4 4 5 6 7\n4 0 1 5 4\n4 1 2 6 5\n4 2 3 7 6\n");
  const Run run("fit_surface", {target(open_box), "points=1500", "epochs=300", "layers=24", "export.subdivisions=4"});
  CHECK_THAT(run.messages, Says("not a sphere topologically: it is open"));
  const weft::Mesh surface = weft::read_mesh(run.file("surface.obj"));
  CHECK_FALSE(difference_from_sphere(surface));
  CHECK(enclosed_volume(surface) == Approx(6000).epsilon(0.2));
}
