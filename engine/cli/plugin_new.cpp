#include <fmt/format.h>

#include "engine/catalog/starters.hpp"
#include "engine/cli/options.hpp"

namespace weft::cli {
namespace {

struct PluginNew {
  Command describe() {
    return {"plugin new",
            "Writes ./NAME: a plugin with one differentiable node, a pipeline and a test.",
            {{"NAME", "Its node types are called NAME.something.", &name}}};
  }

  int run() const {
    const engine::Files files = engine::plugin_files(name);
    const engine::Registry installed({engine::Registry::search_path().front()});
    for (const auto& [known, type] : installed.types()) {
      if (known.starts_with(name + ".")) throw InputError("Weft has a plugin \"", name, "\"; choose another name");
    }
    engine::write_new_files(name, files);
    fmt::print(
        "Wrote {0}/. Next:\n  cd {0}\n  cmake -B build && cmake --build build\n  weft plugin test build/{0}.so\n"
        "  weft run pipeline.json --plugins build\n",
        name);
    return done;
  }

  std::string name;
};

const bool registered = register_command<PluginNew>();

}  // namespace
}  // namespace weft::cli
