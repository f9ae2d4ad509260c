#include <weft/random.hpp>

#include <csignal>
#include <thread>

#include "engine/batch/job.hpp"
#include "engine/runtime/checkpoint.hpp"
#include "tests/batch/lab.hpp"

using namespace weft;
using namespace weft::testing;
namespace fs = std::filesystem;

namespace {

Finished stop_midway(const Lab& lab, const Words& command, const std::string& out, int signal) {
  lab.shut_gate();
  Background running(command);
  wait_until([&] { return lab.checkpoints(out) > 0; });
  Finished stopped = running.finish(signal);
  lab.open_gate();
  return stopped;
}

void require_whole_files(const fs::path& folder) {
  std::error_code absent;
  for (const fs::path& run : fs::directory_iterator(folder / "runs", absent)) {
    if (fs::exists(run / "summary.json")) REQUIRE_NOTHROW(batch::parse_json_text(contents(run / "summary.json"), run));
    if (fs::exists(run / engine::checkpoint_file)) REQUIRE_NOTHROW(engine::read_checkpoint(run));
    if (fs::exists(run / "report.html")) REQUIRE(contents(run / "report.html").ends_with("</html>\n"));
  }
}

/// Kills the sweep at random moments within its share of an unbroken sweep's time.
void survive_kills(int kills, const std::string& members) {
  const Lab lab;
  lab.sweep(members);
  const Words often{"--checkpoint-every", "0.002", "--jobs", "2"};
  const auto start = std::chrono::steady_clock::now();
  REQUIRE(lab.batch("unbroken", often).status == 0);
  const auto share = (std::chrono::steady_clock::now() - start) / kills;
  Random random(7);
  int killed = 0, with_checkpoint = 0;
  for (int kill = 0; kill < kills; ++kill) {
    Background running(lab.batch_command("broken", often));
    std::this_thread::sleep_for(share * random.uniform());
    killed += running.finish(SIGKILL).status == 128 + SIGKILL ? 1 : 0;
    // The workers die a moment after their parent, and their claims with them.
    wait_until([&] { return lab.batch("broken", {"--status"}).out.find("running") == std::string::npos; });
    require_whole_files(lab / "broken");
    with_checkpoint += lab.checkpoints("broken") > 0 ? 1 : 0;
  }
  WARN(killed << " kills hit, and " << with_checkpoint << " left a run in the middle of a stage");
  REQUIRE(lab.batch("broken").status == 0);
  CHECK(lab.column("broken", "test/loss") == lab.column("unbroken", "test/loss"));
  CHECK(lab.column("broken", "val/loss") == lab.column("unbroken", "val/loss"));
  CHECK(lab.products("broken") == lab.products("unbroken"));
  for (const fs::path& file : fs::recursive_directory_iterator(lab / "broken")) {
    REQUIRE(!file.filename().string().starts_with(".partial"));
  }
}

}  // namespace

TEST_CASE("a run that a signal stops goes on to the bits of an unbroken one") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGKILL);
  const Lab lab;
  REQUIRE(run_program(lab.run_command("unbroken")).status == 0);
  CHECK(stop_midway(lab, lab.run_command("broken", {"--checkpoint-every", "0"}), "broken", signal).status ==
        128 + signal);
  lab.take_starts();
  CHECK_THAT(run_program(lab.run_command("broken")).err, Says("add --resume"));
  CHECK_THAT(run_program(lab.run_command("broken", {"--resume", "--seed", "1"})).err, Says("cannot be resumed"));
  CHECK_THAT(run_program(lab.run_command("broken", {"--resume", "--set", "width=5"})).err, Says("cannot be resumed"));
  REQUIRE(run_program(lab.run_command("broken", {"--resume"})).status == 0);
  CHECK(lab.take_starts() == 0);
  CHECK(lab.products("broken") == lab.products("unbroken"));
  CHECK(!fs::exists(lab / "broken" / engine::checkpoint_file));
  CHECK_THAT(run_program(lab.run_command("broken", {"--resume"})).err, Says("is finished"));
}

TEST_CASE("Ctrl-C saves a run that had no checkpoint yet") {
  const Lab lab;
  lab.shut_gate();
  Background running(lab.run_command("out", {"--checkpoint-every", "1000"}));
  wait_until([&] { return fs::exists(lab / "log"); });
  CHECK_THAT(running.finish(SIGINT).err, Says("--resume"));
  CHECK(lab.checkpoints("out") == 1);
  CHECK_THAT(contents(lab / "out" / "summary.json"), Says("\"interrupted\""));
}

TEST_CASE("a run that is stopped after every single step and stage ends as an unbroken one") {
  const Lab lab;
  lab.sweep(R"("set": {"epochs": 3})");
  REQUIRE(lab.batch("unbroken").status == 0);
  const std::string run = "broken/" + lab.column("unbroken", "folder")[0];
  int stops = 0;
  // A run that has used up its time still takes one step. Without its summary it counts as missing.
  while (lab.batch("broken", {"--time-limit", "1e-6"}).status != 0 && ++stops < 100)
    fs::remove(lab / run / "summary.json");
  CHECK(stops == 2 * 3 * 3 + 4);
  CHECK(lab.products("broken") == lab.products("unbroken"));
  CHECK(lab.column("broken", "val/loss") == lab.column("unbroken", "val/loss"));
  CHECK_THAT(contents(lab / run / "report.html"), Says("guess.npy") && Says("kept the weights of epoch"));
}

TEST_CASE("resuming never takes over a folder of other files or a damaged checkpoint") {
  const Lab lab;
  lab.write("mine/guess.npy", "precious");
  CHECK(run_program(lab.run_command("mine", {"--resume"})).status == 2);
  CHECK(contents(lab / "mine/guess.npy") == "precious");
  stop_midway(lab, lab.run_command("out", {"--checkpoint-every", "0"}), "out", SIGTERM);
  std::string bytes = contents(lab / "out" / engine::checkpoint_file);
  bytes.back() ^= 1;
  lab.write("out/checkpoint.safetensors", bytes);
  CHECK_THAT(run_program(lab.run_command("out", {"--resume"})).err, Says("is damaged"));
}

TEST_CASE("a sweep that a signal stops goes on from its checkpoints") {
  const int signal = GENERATE(SIGTERM, SIGKILL);
  const Lab lab;
  lab.sweep(R"("seeds": 3)");
  REQUIRE(lab.batch("unbroken").status == 0);
  const Words command = lab.batch_command("broken", {"--checkpoint-every", "0", "--jobs", "1"});
  CHECK(stop_midway(lab, command, "broken", signal).status == 128 + signal);
  if (signal == SIGTERM) CHECK(lab.column("broken", "status") == Words{"interrupted", "pending", "pending"});
  lab.take_starts();
  REQUIRE(lab.batch("broken").status == 0);
  CHECK(lab.take_starts() == 2);
  CHECK(lab.products("broken") == lab.products("unbroken"));
}

TEST_CASE("a sweep that is killed at random moments ends as an unbroken one") {
  survive_kills(8, R"("grid": {"width": [2, 4]}, "seeds": 8, "set": {"epochs": 2000})");
}

// Not in ctest's list: build/bin/test_batch "[slow]"
TEST_CASE("a sweep that is killed fifty times ends as an unbroken one", "[.][slow]") {
  survive_kills(50, R"("grid": {"width": [2, 4, 8]}, "seeds": 40, "set": {"epochs": 4000})");
}
