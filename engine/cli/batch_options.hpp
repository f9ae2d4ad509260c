// The options that `weft batch` shares with the commands that it starts.
#pragma once

#include "engine/batch/settings.hpp"
#include "engine/cli/options.hpp"

namespace weft::cli {

struct BatchOptions {
  /// `first`, and then these.
  std::vector<Option> options(std::vector<Option> first);
  /// For this machine. Throws InputError.
  batch::Settings settings() const;

  std::string out, memory;
  std::int64_t jobs = 0;
  double time_limit = 0;
  double checkpoint_interval = engine::Checkpointing().interval;
  PluginOptions plugins;
};

}  // namespace weft::cli
