#include <fmt/format.h>

#include "engine/catalog/starters.hpp"
#include "engine/cli/command.hpp"

namespace weft::cli {
namespace {

struct Init {
  Command describe() {
    return {"init",
            "Copies a shipped pipeline to start from, or lists them.",
            {{"[PIPELINE]", "Such as curves/fit.", &name}, {"--out", "The folder; by default the current one.", &out}}};
  }

  int run() const {
    if (name.empty()) {
      for (const auto& [known, description] : engine::shipped_pipelines())
        fmt::print("{:<28} {}\n", known, description);
      return done;
    }
    const engine::Files files = engine::pipeline_files(name);
    engine::write_new_files(out, files);
    for (const auto& [file, contents] : files) fmt::print("{}\n", (out / file).lexically_normal().string());
    return done;
  }

  std::string name;
  std::string out = ".";
};

const bool registered = register_command<Init>();

}  // namespace
}  // namespace weft::cli
