// Options that several commands share.
#pragma once

#include "engine/cli/command.hpp"
#include "engine/runtime/experiment.hpp"

namespace weft::cli {

struct PluginOptions {
  Option option();
  engine::Registry registry() const;

  std::vector<std::string> folders;
};

struct PipelineOptions {
  /// These, and then `more`.
  std::vector<Option> options(const std::vector<Option>& more = {});
  /// Throws InputError.
  engine::Setup setup() const;
  int thread_count() const;

  std::string pipeline;
  std::vector<std::string> assignments;
  std::int64_t seed = 0;
  std::int64_t threads = 0;
  PluginOptions plugins;
};

Option checkpoint_option(double& seconds);

/// To standard error: those of `notices` that are not among `shown`.
void print_notices(const std::vector<engine::Notice>& notices, const std::vector<engine::Notice>& shown = {});

}  // namespace weft::cli
