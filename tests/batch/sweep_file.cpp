#include <set>

#include "engine/batch/slurm.hpp"
#include "engine/batch/standings.hpp"
#include "tests/batch/lab.hpp"

using namespace weft;
using namespace weft::testing;

namespace {

batch::Sweep parsed(const std::string& members, const batch::Amendments& amendments = {},
                    const std::string& folder = "") {
  const engine::Source source{"sweep.json", R"({"weft": 1, )" + members + "}", folder};
  return batch::parse_sweep(std::make_shared<engine::Source>(source), amendments);
}

Words cases_of(const batch::Sweep& sweep) {
  Words cases(sweep.case_count());
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (const auto& [name, value] : sweep.at(index)) {
      cases[index] += (cases[index].empty() ? "" : " ") + (value.text.empty() ? value.dump() : value.text);
    }
  }
  return cases;
}

}  // namespace

TEST_CASE("pipelines and cases and grids multiply") {
  CHECK(cases_of(parsed(
            R"("pipeline": ["a", "b"], "set": {"x": 0}, "cases": [{"x": 1}, {}], "grid": {"y": [null, [2]]})")) ==
        Words{"a 1 null", "a 1 [2]", "a 0 null", "a 0 [2]", "b 1 null", "b 1 [2]", "b 0 null", "b 0 [2]"});
  CHECK(cases_of(parsed(R"("cases": [{"pipeline": "a"}, {"pipeline": "b", "x": 1}])")) == Words{"a", "b 1"});
  CHECK(cases_of(parsed(R"("pipeline": "a", "grid": {"x": [1, 2], "y": [3, 4]})", {{engine::parse_override("x=9")}})) ==
        Words{"a 3 9", "a 4 9"});
}

TEST_CASE("patterns start at the sweep's folder whatever its name") {
  const TemporaryFolder folder;
  for (const char* name : {"b.dat", "a.dat", "c.txt", "square"}) folder.write(std::string("odd [1]*/") + name, "");
  CHECK(cases_of(parsed(R"("pipeline": "p", "files": {"x": ["*.dat", "a*", "s*"]})", {}, folder / "odd [1]*")) ==
        Words{"p ./square", "p a.dat", "p b.dat"});
}

TEST_CASE("a random search fills its ranges and keeps its cases when it grows") {
  const auto search = [](int count) {
    return parsed(text(R"("pipeline": "p", "random": {"count": )", count, R"(, "vars": {"a": {"log": [1e-4, 1]},
      "b": {"uniform": [2, 4]}, "c": {"integers": [1, 3]}, "d": ["x", "y"]}})"));
  };
  const batch::Sweep sweep = search(2000);
  double exponent = 0, mean = 0;
  std::set<std::string> drawn;
  for (std::size_t index = 0; index < 2000; ++index) {
    const batch::Case values = sweep.at(index);
    exponent += std::log10(values[1].value.number) / 2000;
    mean += values[2].value.number / 2000;
    drawn.insert(values[3].value.dump() + values[4].value.text);
  }
  CHECK(exponent == Approx(-2).margin(0.1));
  CHECK(mean == Approx(3).margin(0.05));
  CHECK(drawn == std::set<std::string>{"1x", "1y", "2x", "2y", "3x", "3y"});
  CHECK(std::ranges::equal(cases_of(search(5)), std::span<const std::string>(cases_of(sweep)).first(5)));
}

TEST_CASE("a bad sweep is refused with its place and cause") {
  const std::pair<const char*, const char*> faults[] = {
      {R"("seed": 3)", "sweep.json:1:30: unknown key \"seed\"; did you mean \"seeds\"?"},
      {R"("grid": {"x": []})", "an empty list"},
      {R"("grid": [1])", "must be an object"},
      {R"("seeds": 0)", "must be from 1"},
      {R"("seeds": [1, 1])", "listed twice"},
      {R"("seeds": {"a": 1})", "whole number"},
      {R"("cases": [{"x": 1}], "grid": {"x": [2]})", "varied by \"cases\" already"},
      {R"("files": {"x": "nowhere/*.dat"})", "no file matches"},
      {R"("random": {"count": 2, "vars": {"x": {"log": [0, 1]}}})", "above 0"},
      {R"("random": {"count": 2, "vars": {"x": 3}})", "a range is"},
      {R"("time_limit": "1h")", "must be a number"},
      {R"("nodes": {})", "this is a pipeline"},
      {R"("seeds": 2000000, "grid": {"x": [1, 2]})", "4000000 runs, and the limit is 2000000"}};
  for (const auto& [members, cause] : faults)
    CHECK_THROWS_WITH(parsed(text(R"("pipeline": "p", )", members)), Says(cause));
  CHECK_THROWS_WITH(parsed(R"("seeds": 2)"), Says("\"pipeline\" is missing"));
}

TEST_CASE("intervals are Student's") {
  const auto [mean, margin] = batch::estimate(std::vector{1.0, 2.0, 3.0, 4.0, 5.0});
  CHECK(mean == Approx(3));
  CHECK(margin == Approx(2.776445 * std::sqrt(2.5 / 5)));
  CHECK(batch::estimate(std::vector{0.1, 0.1, 0.1}).margin == 0);
  CHECK(std::isnan(batch::estimate(std::vector{1.0}).margin));
}

TEST_CASE("a case does not win by its lucky seeds alone") {
  batch::Ledger ledger{.sweep = {.seeds = {0, 1}}, .cases = {{.original = 0}, {.original = 1}, {.original = 2}}};
  for (const double loss : {0.1, -1.0, 3.0, 3.0, 2.0, 2.0}) {
    ledger.records.push_back(loss < 0 ? batch::Record{"failed"} : batch::Record{"done", "", 1, {{"loss", loss}}});
  }
  const auto order = [&] {
    std::vector<std::size_t> numbers;
    for (const batch::Standing& standing : rank(ledger).cases) numbers.push_back(standing.case_number);
    return numbers;
  };
  CHECK(order() == std::vector<std::size_t>{2, 1, 0});
  ledger.sweep.goal = {"loss", true};
  CHECK(order() == std::vector<std::size_t>{1, 2, 0});
}

TEST_CASE("times and sizes are read as sbatch reads them") {
  const std::pair<const char*, double> times[] = {{"5", 300},     {"5:30", 330},    {"1:02:03", 3723},
                                                  {"1-2", 93600}, {"1-2:3", 93780}, {"1-2:3:4", 93784}};
  for (const auto& [written, seconds] : times) CHECK(batch::parse_slurm_time(written) == seconds);
  CHECK_THROWS_AS(batch::parse_slurm_time("2h"), InputError);
  CHECK(batch::parse_memory("512") == 512 << 20);
  CHECK(batch::parse_memory("1.5 GiB") == 3 << 29);
  CHECK_THROWS_AS(batch::parse_memory("lots"), InputError);
}

TEST_CASE("short runs share a task and a long one has its own") {
  CHECK(batch::pack_runs({1, 1, 1, 1, 50, 1, 1}, 3) == std::vector<std::size_t>{3, 1, 1, 2});
}
