// Runs pipelines given as text, within the test's own process.
#pragma once

#include "engine/runtime/experiment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/files.hpp"

namespace weft::testing {

inline engine::Setup setup_of(std::shared_ptr<const engine::Source> source,
                              const std::vector<std::string>& assignments = {}) {
  engine::Setup setup{std::move(source)};
  for (const std::string& assignment : assignments) setup.overrides.push_back(engine::parse_override(assignment));
  return setup;
}

/// What `weft check` would print as errors; empty for a valid pipeline.
inline std::string faults_of(const std::string& text, const std::vector<std::string>& assignments = {}) {
  try {
    engine::Workers workers(2);
    const engine::Experiment experiment(setup_of(source_of(text), assignments), built_plugins(), workers);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

/// A pipeline around the members of "nodes" and the items of "stages".
inline std::string pipeline_of(const std::string& nodes, const std::string& stages = "") {
  return R"({"weft": 1, "nodes": {)" + nodes + R"(}, "stages": [)" + stages + "]}";
}

struct Ran {
  double metric(const std::string& name) const {
    const auto found = std::ranges::find(outcome.metrics, name, &std::pair<std::string, double>::first);
    REQUIRE(found != outcome.metrics.end());
    return found->second;
  }

  engine::Outcome outcome;
  Tensors weights;
  std::string weights_file;
};

inline Ran run(const engine::Setup& setup, int threads = 2) {
  engine::Workers workers(threads);
  engine::Experiment experiment(setup, built_plugins(), workers);
  const TemporaryFolder folder;
  engine::Observer nobody;
  Ran ran{experiment.run(folder.path(), nobody)};
  for (const auto& [name, tensor] : experiment.model().stored_tensors()) ran.weights[name] = tensor_of(tensor);
  ran.weights_file = contents(folder / "weights.safetensors");
  return ran;
}

inline Ran run(const std::string& text, const std::vector<std::string>& assignments = {}) {
  return run(setup_of(source_of(text), assignments));
}

}  // namespace weft::testing
