#include "engine/cli/options.hpp"

#include <fmt/format.h>

namespace weft::cli {

Option PluginOptions::option() { return {"--plugins", "Another folder to load plugins from.", &folders}; }

engine::Registry PluginOptions::registry() const {
  return engine::Registry(engine::Registry::search_path({folders.begin(), folders.end()}));
}

std::vector<Option> PipelineOptions::options(const std::vector<Option>& more) {
  std::vector<Option> all{{"PIPELINE", "The pipeline's JSON file.", &pipeline},
                          {"--set", "NAME=VALUE: replaces a var or a node.parameter.", &assignments},
                          {"--seed", "The seed of all random numbers; by default 0.", &seed},
                          {"--threads", "By default, one per core. Results do not depend on it.", &threads},
                          plugins.option()};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

engine::Setup PipelineOptions::setup() const {
  if (seed < 0) throw InputError("--seed must not be negative");
  engine::Setup setup{.source = engine::read_source(pipeline), .seed = static_cast<std::uint64_t>(seed)};
  for (const std::string& assignment : assignments) setup.overrides.push_back(engine::parse_override(assignment));
  return setup;
}

int PipelineOptions::thread_count() const {
  constexpr std::int64_t most_threads = 1024;
  if (threads < 0 || threads > most_threads) throw InputError("--threads must be from 1 to ", most_threads);
  return static_cast<int>(threads);
}

Option checkpoint_option(double& seconds) {
  return {"--checkpoint-every", "Seconds between checkpoints; by default 10.", &seconds};
}

void print_notices(const std::vector<engine::Notice>& notices, const std::vector<engine::Notice>& shown) {
  for (const engine::Notice& notice : notices) {
    if (std::ranges::count(shown, notice.message, &engine::Notice::message) > 0) continue;
    fmt::print(stderr, "{}: {}{}\n", notice.warning ? "warning" : "note",
               notice.node.empty() ? "" : "node \"" + notice.node + "\": ", notice.message);
  }
}

}  // namespace weft::cli
