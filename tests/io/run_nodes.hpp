#pragma once

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace weft::testing {

/// Runs the node "save" of a pipeline with these nodes, in the folder and into its new sub-folder "out".
inline Finished run_save(const TemporaryFolder& folder, const std::string& nodes,
                         std::vector<std::string> options = {}) {
  std::filesystem::remove_all(folder / "out");
  folder.write("pipeline.json", R"({"weft": 1, "nodes": {)" + nodes + R"(}, "stages": [{"run": ["save"]}]})");
  options.insert(options.begin(), {"run", "pipeline.json", "--out", "out"});
  return run_weft(options, folder.path());
}

}  // namespace weft::testing
