#include "tests/batch/lab.hpp"

using namespace weft::testing;
namespace fs = std::filesystem;

TEST_CASE("a sweep has a row for each run with the metrics that weft run gives") {
  const Lab lab;
  lab.sweep(R"("grid": {"width": [2, 4]}, "seeds": [3, 5])");
  const Finished finished = lab.batch("out");
  REQUIRE(finished.status == 0);
  CHECK_THAT(finished.out, Says("4 runs: 4 done") && Says("±"));
  CHECK(contents(lab / "out/results.csv").starts_with("width,seed,status,seconds,val/loss,test/loss,folder,error\n"));
  CHECK(lab.column("out", "width") == Words{"2", "2", "4", "4"});
  CHECK(lab.column("out", "seed") == Words{"3", "5", "3", "5"});
  REQUIRE(run_program(lab.run_command("alone", {"--set", "width=2", "--seed", "5"})).status == 0);
  CHECK(std::stod(lab.column("out", "test/loss")[1]) == metric(lab / "alone", "test/loss"));
  CHECK(lab.products("out/" + lab.column("out", "folder")[1]) == lab.products("alone"));
}

TEST_CASE("repeating or widening a sweep does only what is missing") {
  const Lab lab;
  lab.sweep(R"("grid": {"width": [2, 4]}, "seeds": 2)");
  CHECK_THAT(lab.batch("out", {"--dry-run"}).out, Says("4 to run"));
  CHECK(!fs::exists(lab / "out"));
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 4);
  lab.write("model.json", "// A comment changes nothing.\n" + contents(lab / "model.json"));
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 0);
  lab.sweep(R"("grid": {"width": [3, 2, 4]}, "seeds": 3)");
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 5);
  lab.write("out/" + lab.column("out", "folder")[0] + "/summary.json", "");
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 1);
}

TEST_CASE("cases that resolve to one pipeline share their runs") {
  const Lab lab;
  lab.sweep(R"("cases": [{"note": "unused"}, {"width": 4}, {"width": 2}])");
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 2);
  CHECK(lab.column("out", "width") == Words{"4", "4", "2"});
  CHECK(lab.column("out", "folder")[0] == lab.column("out", "folder")[1]);
}

TEST_CASE("a changed input file is never served from an old result") {
  const Lab lab;
  lab.write("mean.json", R"({"weft": 1, "vars": {"data": null}, "stages": [{"evaluate": ["mean"]}],
    "nodes": {"x": {"type": "io.read_array", "file": "$data"}, "mean": {"type": "core.mean", "in": "x"}}})");
  lab.write("sweep.json", R"({"weft": 1, "pipeline": "mean.json", "files": {"data": "data/*.csv"}})");
  lab.write("data/a.csv", "1,3\n1,3\n");
  const fs::path changing = lab.write("data/b.csv", "2,4\n2,4\n");
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.column("out", "mean") == Words{"2", "3"});
  const Row untouched = lab.results("out")[0];
  const fs::file_time_type time = fs::last_write_time(changing);
  lab.write("data/b.csv", "6,4\n6,4\n");
  fs::last_write_time(changing, time);
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.column("out", "mean") == Words{"2", "5"});
  CHECK(lab.results("out")[0] == untouched);
}

TEST_CASE("a changed plugin is never served from an old result") {
  const Lab lab;
  lab.sweep(R"("seeds": 1)");
  REQUIRE(lab.batch("out").status == 0);
  Words command = lab.batch_command("out");
  command.back() = lab / "plugins";
  const std::string library = contents(build_path("tests/batch/plugins/trouble.so"));
  for (const std::string tail : {"", "rebuilt"}) {
    lab.take_starts();
    lab.write("plugins/trouble.so", library + tail);
    REQUIRE(run_program(command).status == 0);
    CHECK(lab.take_starts() == (tail.empty() ? 0 : 1));
  }
}

TEST_CASE("two commands on one folder run no case twice and both end with all results") {
  const Lab lab;
  lab.sweep(R"("seeds": 12)");
  lab.shut_gate();
  const Words command = lab.batch_command("out", {"--jobs", "1", "--checkpoint-every", "0.05"});
  Background first(command), second(command);
  wait_until([&] { return lab.checkpoints("out") == 2; });
  CHECK_THAT(lab.batch("out", {"--status"}).out, Says("10 pending, 2 running"));
  lab.open_gate();
  CHECK_THAT(first.finish().out, Says("12 runs: 12 done"));
  CHECK_THAT(second.finish().out, Says("12 runs: 12 done"));
  CHECK(lab.take_starts() == 12);
}

TEST_CASE("runs share the cores and the memory") {
  const Lab lab;
  lab.sweep(R"("seeds": 3, "set": {"epochs": 2})");
  const auto threads = [&](const std::string& out, const Words& options) {
    REQUIRE(lab.batch(out, options).status == 0);
    const std::string summary = contents(lab / out / lab.column(out, "folder")[0] / "summary.json");
    return std::stoi(summary.substr(summary.find("\"threads\":") + 10));
  };
  CHECK(threads("each has a core", {"--jobs", "3"}) == 1);
  CHECK(threads("each has two", {"--jobs", "6"}) == 2);
  CHECK(threads("one fits at a time", {"--jobs", "3", "--memory", "20M"}) == 3);
  CHECK_THAT(lab.batch("none fits", {"--memory", "1M"}).err, Says("a run needs about"));
}

TEST_CASE("a sweep leaves a folder of other files alone") {
  const Lab lab;
  lab.sweep(R"("seeds": 1)");
  lab.write("mine/results.csv", "precious");
  CHECK(lab.batch("mine").status == 2);
  CHECK(contents(lab / "mine/results.csv") == "precious");
}

TEST_CASE("the sweeps that ship pass their checks") {
  const TemporaryFolder folder;
  for (const std::string name : {"scone", "injective", "patches", "airfoils"}) {
    const Finished finished =
        run_weft({"batch", source_path("pipelines/sweeps/" + name + ".json"), "--dry-run"}, folder.path());
    INFO(finished.err);
    CHECK(finished.status == 0);
  }
}
