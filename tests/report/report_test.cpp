#include <cmath>
#include <future>

#include "engine/report/history.hpp"
#include "engine/report/page.hpp"
#include "engine/report/run_folder.hpp"
#include "engine/report/summary.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace weft::engine;
using weft::testing::contents;
using weft::testing::TemporaryFolder;

TEST_CASE("A run takes only a new or empty folder that no other run holds") {
  const TemporaryFolder folder;
  CHECK(create_run_folder(folder / "a/b/", "fit") == folder / "a/b/");
  auto other = std::async(std::launch::async, [&] { return create_run_folder(folder / "a/b", "fit"); });
  CHECK_THROWS_WITH(other.get(), Says("another run is writing there"));
  const auto file = folder.write("a/b/notes.txt", "mine");
  CHECK_THROWS_WITH(create_run_folder(folder / "a/b", "fit"), Says("is not empty"));
  CHECK_THROWS_WITH(create_run_folder(file, "fit"), Says("is a file"));
  CHECK_THROWS_WITH(create_run_folder(file / "below", "fit"), Says("cannot create the run's folder"));
  CHECK(contents(file) == "mine");
}

TEST_CASE("Runs without a folder of their own are numbered") {
  const TemporaryFolder folder;
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  folder.write("runs/fit-2", "");
  CHECK(create_run_folder("", "fit") == "runs/fit-1");
  CHECK(create_run_folder("", "fit") == "runs/fit-3");
  std::filesystem::current_path(before);
}

TEST_CASE("The summary keeps the types of vars and writes null for NaN") {
  const TemporaryFolder folder;
  write_run_files(folder.path(), {.vars = {{"layers", "3"}, {"target", "\"a\""}},
                                  .seed = 7,
                                  .metrics = {{"test/accuracy", 0.5}, {"mse", NAN}},
                                  .pipeline_json = "{}"});
  const std::string summary = contents(folder / "summary.json");
  for (const char* part : {R"("weft": 1)", R"("status": "done")", R"("layers": 3)", R"("target": "a")", R"("seed": 7)",
                           R"("test/accuracy": 0.5)", R"("mse": null)"}) {
    CHECK_THAT(summary, Says(part));
  }
  CHECK(contents(folder / "pipeline.json") == "{}");
  CHECK(contents(folder / "history.csv") == "stage,epoch\n");
}

TEST_CASE("Stages share one history table and each quantity gets one chart") {
  const std::vector<History> histories{{1, {"loss"}, {1, 2}, {0.5, 0.25}},
                                       {2, {"loss", "accuracy", "val/loss"}, {1}, {0.1, 1, 3}}};
  CHECK(history_csv(histories) == "stage,epoch,loss,accuracy,val/loss\n1,1,0.5,,\n1,2,0.25,,\n2,1,0.1,1,3\n");
  const std::vector<Figure> figures = history_figures(histories);
  REQUIRE(figures.size() == 3);
  CHECK_THAT(figures[1].bytes, Says(">train<") && Says(">val<"));
}

TEST_CASE("The page shows grouped metrics and CSV figures as tables") {
  const std::string page =
      report_page({.metrics = {{"betti1", 2}, {"test/accuracy", 0.61234567}, {"markov/accuracy", 0.5}},
                   .figures = {{"Next", "text/csv", "walk,next\n007,\"a,b\"\n"}, {"Bad", "text/csv", "a\n\"b"}}});
  CHECK_THAT(page, Says("<dt>betti1</dt><dd>2</dd>") && Says("<dd>0.6123</dd>"));
  CHECK_THAT(page, Says("<td>markov</td><td class=\"numeric\">0.5</td>"));
  CHECK_THAT(page, Says(">007</td><td>a,b</td>") && Says("a quote is never closed"));
}

TEST_CASE("Text from users and plugins stays text on the page") {
  const std::string attack = "\"><script>{{status}}";
  const std::string page =
      report_page({.error = attack,
                   .pipeline = attack,
                   .description = attack,
                   .vars = {{attack, attack}},
                   .metrics = {{attack, 1}, {attack + "/" + attack, 1}},
                   .notices = {{true, attack, attack}},
                   .figures = {{attack, attack, attack}, {attack, "text/csv", "<script>\n<script>\n"}},
                   .files = {"javascript:" + attack},
                   .pipeline_svg = attack});
  CHECK_THAT(page, !Says("<script") && !Says("href=\"javascript") && Says("&quot;&gt;&lt;script&gt;{{status}}"));
}

TEST_CASE("The page of a million noisy steps is small") {
  History history{1, {"loss"}};
  for (int epoch = 1; epoch <= 1'000'000; ++epoch) {
    history.epochs.push_back(epoch);
    history.values.push_back(2 + std::sin(epoch));
  }
  CHECK(report_page({.histories = {history}}).size() < 200'000);
}
