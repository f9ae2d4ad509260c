#include <fmt/format.h>

#include "engine/catalog/catalog.hpp"
#include "engine/cli/options.hpp"

namespace weft::cli {
namespace {

struct Schema {
  Command describe() {
    return {
        "schema", "Prints the JSON Schema of pipelines, for completion and hover text in editors.", {plugins.option()}};
  }

  int run() const {
    fmt::print("{}", engine::pipeline_schema(plugins.registry()));
    return done;
  }

  PluginOptions plugins;
};

const bool registered = register_command<Schema>();

}  // namespace
}  // namespace weft::cli
