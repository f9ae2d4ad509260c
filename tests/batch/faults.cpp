#include <weft/error.hpp>

#include <csignal>

#include "tests/batch/lab.hpp"

using namespace weft::testing;
namespace fs = std::filesystem;

TEST_CASE("a run that fails or crashes is recorded with its cause and spoils no other") {
  const Lab lab;
  lab.sweep(R"("grid": {"trouble": ["throw", "crash", "exit", "none"]})");
  const Finished finished = lab.batch("out", {"--jobs", "1"});
  CHECK(finished.status == 1);
  CHECK(lab.column("out", "status") == Words{"failed", "crashed", "crashed", "done"});
  const Words errors = lab.column("out", "error");
  CHECK_THAT(errors[0], Says("thrown to order"));
  CHECK_THAT(errors[1], Says("node \"trouble\" crashed"));
  CHECK_THAT(errors[2], Says("exited with status 7"));
  CHECK_THAT(finished.err, Says("trouble=crash seed=0"));
  CHECK(lab.take_starts() == 4);
  CHECK(lab.batch("out").status == 1);
  CHECK(lab.take_starts() == 0);
  CHECK(lab.batch("out", {"--retry"}).status == 1);
  CHECK(lab.take_starts() == 3);
}

TEST_CASE("a run that hangs is killed after its time limit") {
  const Lab lab;
  lab.sweep(R"("set": {"trouble": "hang"}, "time_limit": 1)");
  // On a machine that stalls, the run may reach its limit before it hangs; either way it must end.
  CHECK(lab.batch("out").status == 1);
  CHECK(lab.column("out", "status") == Words{"timeout"});
}

TEST_CASE("a run that passes its time limit goes on when the limit is raised") {
  const Lab lab;
  lab.sweep(R"("time_limit": 0.2)");
  lab.shut_gate();
  CHECK(lab.batch("out").status == 1);
  CHECK(lab.column("out", "status") == Words{"timeout"});
  lab.open_gate();
  CHECK(lab.batch("out").status == 1);
  CHECK(lab.batch("out", {"--time-limit", "500"}).status == 0);
  CHECK(lab.take_starts() == 1);
}

TEST_CASE("a run whose worker is killed is taken up by the next command") {
  const Lab lab;
  lab.sweep(R"("seeds": 2)");
  lab.shut_gate();
  Background running(lab.batch_command("out", {"--jobs", "1", "--checkpoint-every", "0.05"}));
  wait_until([&] { return lab.checkpoints("out") == 1; });
  ::kill(std::stoi(run_program({"pgrep", "-P", std::to_string(running.process())}).out), SIGKILL);
  lab.open_gate();
  CHECK(running.finish().status == 1);
  CHECK(lab.column("out", "status") == Words{"killed", "done"});
  CHECK(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 2);
}

TEST_CASE("every case is checked before any runs") {
  const Lab lab;
  lab.sweep(R"("grid": {"trouble": ["none", "hagn"], "y.shape": [[30, 1], [30, 2]]})");
  const Finished finished = lab.batch("out");
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Says("sweep.json:1:68") && Says("did you mean \"hang\"") && Says("y.shape=[30, 2]") &&
                               Says("3 of 4 cases cannot run"));
  CHECK(lab.take_starts() == 0);
  CHECK(!fs::exists(lab / "out"));
  CHECK(lab.batch("out", {"--skip-invalid"}).status == 1);
  CHECK(lab.column("out", "status") == Words{"done", "invalid", "invalid", "invalid"});
}

TEST_CASE("a file that cannot be written in full stops the sweep with the cause and loses nothing") {
  const Lab lab;
  lab.sweep(R"("grid": {"width": [2, 3000]}, "set": {"epochs": 2, "sgd.rate": 1e-6})");
  REQUIRE(lab.batch("unbroken").status == 0);
  Words command = lab.batch_command("out", {"--jobs", "1"});
  command.insert(command.begin(), {"prlimit", "--fsize=60000"});
  const Finished finished = run_program(command);
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, Says("weights.safetensors: cannot be written") && Says("Make room"));
  lab.take_starts();
  REQUIRE(lab.batch("out").status == 0);
  CHECK(lab.take_starts() == 1);
  CHECK(lab.products("out") == lab.products("unbroken"));
}
