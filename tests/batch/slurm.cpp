#include "tests/batch/cluster.hpp"

using namespace weft::testing;
namespace fs = std::filesystem;

TEST_CASE("a sweep on Slurm gives the same bits as here also when it is cancelled midway and requeued") {
  if (const std::string obstacle = Cluster::obstacle(); !obstacle.empty()) return skip(obstacle);
  const Lab lab;
  const Cluster cluster;
  const std::string out = "it's \"%j\" $(touch ran) `touch ran`";
  lab.sweep(
      R"x("cases": [{"width": 2, "note": "$(touch ran); 'a' \"b\""}, {"width": 3, "note": "=\n#SBATCH -x"}], "seeds": 3)x");
  REQUIRE(lab.batch("here").status == 0);
  lab.take_starts();
  const auto batch = [&](const Words& options) {
    const Finished finished = run_program(lab.batch_command(out, options), lab.path());
    UNSCOPED_INFO(finished.err);
    return finished.out;
  };

  CHECK_THAT(lab.batch("refused", {"--slurm", "--partition", "nowhere"}).err, Says("sbatch failed") && Says("nowhere"));
  lab.shut_gate();
  REQUIRE_THAT(batch({"--slurm", "--pack", "2", "--partition", "other", "--time", "30", "--memory", "200M",
                      "--checkpoint-every", "0.05"}),
               Says("submitted 6 runs in 3 tasks"));
  wait_until([&] { return lab.checkpoints(out) == 3; });
  const std::string task = "other 30:00 200M\n";
  CHECK(run_program({"squeue", "--noheader", "--array", "--format=%P %l %m"}).out == task + task + task);
  CHECK_THAT(batch({"--status"}), Says("3 queued, 3 running"));
  CHECK_THAT(batch({"--slurm"}), Says("6 of the runs are in the queue already") && Says("nothing to submit"));

  CHECK_THAT(batch({"--cancel"}), Says("cancelled: 3"));
  wait_until([] { return run_program({"squeue", "--noheader"}).out.empty(); });
  CHECK_THAT(batch({"--status"}), Says("3 interrupted, 3 pending"));
  lab.open_gate();
  CHECK_THAT(batch({"--requeue", "--wait"}), Says("submitted 6 runs in 3 tasks") && Says("6 runs: 6 done"));
  CHECK(lab.take_starts() == 6);
  CHECK(lab.column(out, "test/loss") == lab.column("here", "test/loss"));
  CHECK(lab.column(out, "note") == lab.column("here", "note"));
  CHECK(lab.products(out) == lab.products("here"));

  CHECK_THAT(lab.batch("back\\slash", {"--slurm", "--wait"}).out, Says("submitted 6 runs in 1 task") && Says("6 done"));
  for (const fs::path& file : fs::recursive_directory_iterator(lab.path())) REQUIRE(file.filename() != "ran");
}
