#include "engine/cli/batch_options.hpp"

namespace weft::cli {

std::vector<Option> BatchOptions::options(std::vector<Option> first) {
  first.insert(first.end(),
               {{"--out", "The sweep's folder; by default runs/SWEEP.", &out},
                {"--jobs", "The cores that the runs share; by default all, and 1 for each Slurm task.", &jobs},
                {"--memory", "What the runs share, such as 8G; by default 80% of all. On Slurm, each task's.", &memory},
                {"--time-limit", "Seconds for each run, in place of the sweep's \"time_limit\".", &time_limit},
                checkpoint_option(checkpoint_interval),
                plugins.option()});
  return first;
}

batch::Settings BatchOptions::settings() const {
  constexpr std::int64_t most_jobs = 1024;
  if (jobs < 0 || jobs > most_jobs) throw InputError("--jobs must be from 1 to ", most_jobs);
  if (!(time_limit >= 0)) throw InputError("--time-limit must be a number of seconds above 0");
  engine::Registry::search_path({plugins.folders.begin(), plugins.folders.end()});
  batch::Settings settings{.folder = out,
                           .plugin_folders = plugins.folders,
                           .checkpoint_interval = checkpoint_interval,
                           .cores = jobs > 0 ? static_cast<int>(jobs) : batch::available_cores(),
                           .memory = memory.empty() ? 0.8 * engine::memory_limit() : batch::parse_memory(memory)};
  if (time_limit > 0) settings.time_limit = time_limit;
  return settings;
}

}  // namespace weft::cli
