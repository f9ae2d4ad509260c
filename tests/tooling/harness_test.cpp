#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;

namespace {

Finished test_planted(const std::string& flaw) {
  return run_weft({"plugin", "test", build_path("tests/tooling/planted/planted.so"), "--node", "planted." + flaw});
}

}  // namespace

TEST_CASE("the harness finds each planted fault and says what it is") {
  const auto [flaw, finding] = GENERATE(table<std::string, std::string>({
      {"gradient", "the gradient of input \"x\" at"},
      {"last_gradient", "is 0, but finite differences give"},
      {"weight_gradient", "the gradient of weight \"b\" is"},
      {"prepared_gradient", "the gradient of weight \"w\" is"},
      {"training_gradient", "during backward, training"},
      {"option_gradient", "y.option=true"},
      {"overwrites", "accumulation: "},
      {"needs_gradient", "unwanted gradients: "},
      {"unwritten", "does not write output \"y\" at [4]"},
      {"overrun", "forward writes past the end of output \"y\""},
      {"underrun", "forward writes before the start of output \"y\""},
      {"scratch_overrun", "past the end of its scratch memory"},
      {"backward_overrun", "backward writes past the end of the gradient of input \"x\""},
      {"changes_input", "changes input \"x\""},
      {"reads_past_end", "determinism: "},
      {"stale_scratch", "determinism: "},
      {"counts_calls", "determinism: "},
      {"dependent", "independence: "},
      {"ignores_offset", "independence: "},
      {"wrong_shape", "shapes: it claims 6 items"},
      {"throws", "the planted exception"},
      {"crashes", "crash: "},
      {"climbs", "descent: "},
      {"idles", "makes no file"},
      {"spills", "past the end of output number 0"},
  }));
  CAPTURE(flaw);
  const Finished finished = test_planted(flaw);
  CHECK(finished.status == 1);
  CHECK_THAT(finished.out, Says("FAIL  planted." + flaw) && Says(finding));
}

TEST_CASE("the harness passes the same node without a fault and with a kink beside an input") {
  const Finished finished = test_planted(GENERATE("none", "kinked"));
  CHECK(finished.status == 0);
  CHECK_THAT(finished.out, Says("independence") && Says("gradients"));
}

TEST_CASE("the harness refuses a missing library and an unknown node") {
  CHECK(run_weft({"plugin", "test", "absent.so"}).status == 2);
  const Finished finished = test_planted("kinkd");
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Says("planted.kinked"));
}

TEST_CASE("the examples of the SDK pass the harness and train together") {
  const std::filesystem::path examples = build_path("tests/tooling/examples");
  for (const char* library : {"example.so", "plain.so"}) {
    const Finished finished = run_weft({"plugin", "test", examples / library});
    INFO(finished.out << finished.err);
    CHECK(finished.status == 0);
  }
  const TemporaryFolder folder;
  run_weft({"run", source_path("sdk/examples/pipeline.json"), "--plugins", examples, "--out", folder / "run"});
  CHECK(metric(folder / "run", "mse") < 0.002);
}

TEST_CASE("the node benchmark has a row for a node that it was never told of") {
  const Finished finished = run_weft({"plugin", "bench", build_path("tests/tooling/examples/plain.so")});
  CHECK(finished.status == 0);
  CHECK_THAT(finished.out, Says("GFLOP/s") && Says("plain.softsign"));
}
