#include <fmt/format.h>

#include "engine/cli/example_options.hpp"
#include "engine/verify/harness.hpp"

namespace weft::cli {
namespace {

struct PluginTest {
  Command describe() {
    return {"plugin test", "Checks a plugin's nodes: shapes, bounds, gradients, determinism and independence.",
            examples.options("LIBRARY")};
  }

  int run() const {
    const engine::Registry registry = examples.registry();
    const std::vector<const engine::NodeType*> types = examples.types(registry);
    int passed = 0;
    for (const engine::NodeType* type : types) {
      const engine::Verdict verdict = engine::run_isolated(
          registry, examples.samples, [&](const engine::Workshop& workshop, const engine::Announce& announce) {
            return engine::verify(workshop, *type, announce);
          });
      if (verdict.passed) {
        ++passed;
        fmt::print("ok    {:<34} {}\n", type->name, verdict.text);
        continue;
      }
      fmt::print("FAIL  {}\n", type->name);
      std::istringstream lines(verdict.text);
      for (std::string line; std::getline(lines, line);) fmt::print("      {}\n", line);
    }
    fmt::print("{} of {} node types pass\n", passed, types.size());
    return passed == std::ssize(types) ? done : failed;
  }

  ExampleOptions examples;
};

const bool registered = register_command<PluginTest>();

}  // namespace
}  // namespace weft::cli
