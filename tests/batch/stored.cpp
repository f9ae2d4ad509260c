// tests/stored/N holds what another build left in the formats of version N: a sweep of which one case is done, and a
// run of that case that was stopped in its third epoch. Those files are never made anew.
#include <weft/support/table.hpp>

#include "engine/runtime/checkpoint.hpp"
#include "tests/batch/lab.hpp"

using namespace weft;
using namespace weft::testing;
namespace fs = std::filesystem;

namespace {

struct Stored {
  Stored() { fs::copy(source_path("tests/stored/1"), folder.path(), fs::copy_options::recursive); }

  Finished weft(const Words& arguments) const { return run_weft(arguments, folder.path()); }
  Finished batch(const std::string& option) const { return weft({"batch", "sweep.json", "--out", "sweep", option}); }
  fs::path first_run() const { return *fs::directory_iterator(folder / "sweep/runs"); }
  std::ptrdiff_t runs() const { return std::distance(fs::directory_iterator(folder / "sweep/runs"), {}); }

  TemporaryFolder folder;
};

}  // namespace

TEST_CASE_METHOD(Stored, "stored weights give their run's metric") {
  std::string pipeline = contents(folder / "model.json");
  folder.write("model.json", pipeline.replace(pipeline.find("\"epochs\": 6"), 11, "\"epochs\": 0"));
  REQUIRE(weft({"run", "model.json", "--out", "out", "--weights", first_run() / "weights.safetensors"}).status == 0);
  CHECK(metric(folder / "out", "test/loss") == Approx(metric(first_run(), "test/loss")));
}

TEST_CASE_METHOD(Stored, "a stored checkpoint goes on to the end of the unbroken run") {
  const Finished resumed = weft({"run", "model.json", "--out", "stopped", "--resume"});
  REQUIRE(resumed.status == 0);
  CHECK_THAT(resumed.err, Says("step 8") && Says("another build"));
  CHECK(metric(folder / "stopped", "test/loss") == Approx(metric(first_run(), "test/loss")));
  CHECK_THAT(read_table(folder / "stopped/history.csv").numbers(2),
             Catch::Matchers::Approx(read_table(first_run() / "history.csv").numbers(2)));
}

TEST_CASE_METHOD(Stored, "a checkpoint whose tensors no longer fit is refused and kept") {
  const auto part = GENERATE(&engine::Checkpoint::weights, &engine::Checkpoint::training_tensors);
  engine::Checkpoint checkpoint = engine::read_checkpoint(folder / "stopped");
  (checkpoint.*part).arrays.at(0).array = Array::zeros(Array::Type::f32, {7});
  engine::write_checkpoint(folder / "stopped", checkpoint);
  CHECK_THAT(weft({"run", "model.json", "--out", "stopped", "--resume"}).err, Says("do not fit"));
  CHECK(engine::read_checkpoint(folder / "stopped").key == checkpoint.key);
}

TEST_CASE_METHOD(Stored, "a stored sweep shows its results") {
  const Finished shown = batch("--status");
  CHECK_THAT(shown.out, Says("2 runs: 1 done, 1 pending"));
  CHECK_THAT(shown.err, Says("another build"));
  CHECK_THAT(contents(folder / "sweep/results.csv"), Says("6.9525") && Says(first_run().filename()));
  CHECK_THAT(contents(folder / "sweep/report.html"), Says(first_run().filename()));
}

TEST_CASE_METHOD(Stored, "another build's runs are reused only on request") {
  CHECK_THAT(batch("--reuse").out, Says("2 runs: 2 done"));
  CHECK(runs() == 2);
  CHECK_THAT(batch("--status").out, Says("1 done, 1 pending"));
  CHECK_THAT(batch("--jobs=1").err, Says("unless you add --reuse"));
  CHECK(runs() == 3);
}

TEST_CASE_METHOD(Stored, "nothing stored serves for a changed input") {
  folder.write("data.csv", contents(folder / "data.csv") + "5,5,0,15\n");
  CHECK_THAT(weft({"run", "model.json", "--out", "stopped", "--resume"}).err, Says("cannot be resumed"));
  CHECK_THAT(batch("--status").out, Says("0 done"));
  CHECK(batch("--reuse").status == 0);
  CHECK(runs() == 3);
}
