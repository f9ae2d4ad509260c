#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;
namespace fs = std::filesystem;

namespace {

/// Evaluates a node of `type` on a ramp.
Finished run_with(const std::string& type, const fs::path& plugins) {
  const TemporaryFolder folder;
  folder.write("pipeline.json", R"({"weft": 1, "stages": [{"evaluate": "mean"}], "nodes": {
    "x": {"type": "core.linspace", "count": 4}, "mean": {"type": "core.mean", "in": "suspect"},
    "suspect": {"in": "x", "type": ")" +
                                    type + R"("}}})");
  return run_weft({"run", "pipeline.json", "--plugins", plugins}, folder.path());
}

}  // namespace

TEST_CASE("a library that cannot be loaded is named with the cause and spoils no other") {
  const auto [flaw, cause] = GENERATE(table<std::string, std::string>({{"version", "ABI version 99"},
                                                                       {"entry", "does not export weft_plugin_entry"},
                                                                       {"symbol", "function_that_nothing_defines"},
                                                                       {"dependency", "libout_of_reach.so"}}));
  const fs::path folder = build_path("tests/tooling/broken_" + flaw);
  const Finished needing = run_with("broken.node", folder);
  CHECK(needing.status == 2);
  CHECK_THAT(needing.err, Says("broken_" + flaw + ".so") && Says(cause));
  CHECK_THAT(run_weft({"nodes", "--plugins", folder}).err, Says(cause));
  CHECK(run_weft({"plugin", "test", folder / ("broken_" + flaw + ".so")}).status == 2);
  CHECK(run_with("core.bias", folder).status == 0);
}

TEST_CASE("a node type that two libraries declare is refused with both their names") {
  const Finished finished = run_with("core.bias", build_path("tests/tooling/broken_name"));
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Says("declared twice") && Says("core.so") && Says("broken_name.so"));
}

TEST_CASE("an exception in a plugin fails the run and names the node and the library") {
  const Finished finished = run_with("planted.throws", build_path("tests/tooling/planted"));
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, Says("node \"suspect\": the planted exception") && Says("planted.so"));
}

TEST_CASE("a crash in a plugin names the node and the library") {
  const Finished finished = run_with("planted.crashes", build_path("tests/tooling/planted"));
  CHECK(finished.status != 0);
  CHECK_THAT(finished.err, Says("node \"suspect\" crashed (segmentation fault)") && Says("planted.so"));
}

#ifdef __x86_64__
TEST_CASE("the loader takes the build for the highest level that is allowed") {
  const TemporaryFolder folder;
  for (const char* level : {".", "x86-64-v2"}) {
    fs::create_directories(folder / level);
    fs::copy(build_path("tests/tooling/examples/plain.so"), folder / level);
  }
  const auto library_at = [&](const std::string& level) {
    return run_program(
               {"env", "WEFT_CPU_LEVEL=" + level, build_path("bin/weft"), "nodes", "plain", "--plugins", folder.path()})
        .out;
  };
  CHECK_THAT(library_at("x86-64-v4"), Says("x86-64-v2/plain.so"));
  CHECK_THAT(library_at("x86-64"), Says("plain.so") && !Says("x86-64-v2/"));
}
#endif

TEST_CASE("a plugin built by clang with another standard library loads and passes the harness") {
  const TemporaryFolder folder;
  if (run_program({"sh", "-c", "echo '#include <span>' | clang++-19 -stdlib=libc++ -E -x c++ -"}).status != 0) {
    return skip("it needs clang-19 and libc++-19-dev");
  }
  const Finished built =
      run_program({"sh", "-c",
                   R"(clang++-19 -std=c++20 -stdlib=libc++ -shared -fPIC -fvisibility=hidden -I"$0/include" )"
                   R"($(pkg-config --cflags eigen3) "$0/examples/positive_linear.cpp" -o example.so && ldd example.so)",
                   source_path("sdk")},
                  folder.path());
  REQUIRE_THAT(built.out + built.err, Says("libc++.so") && !Says("libstdc++"));
  CHECK_THAT(run_weft({"plugin", "test", folder / "example.so"}).out, Says("1 of 1 node types pass"));
  // Its shape rule throws, and libc++ unwinds within the plugin.
  const Finished refused = run_with("example.positive_linear", folder.path());
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Says("[samples, features]"));
}
