// Runs that another build of Weft or of a plugin left in a sweep's folder.
#pragma once

#include "engine/batch/ledger.hpp"

namespace weft::batch {

struct OtherBuildsRun {
  /// The run of the ledger that has its pipeline, inputs and seed.
  std::size_t run;
  std::string name;
  Record record;
};

/// The latest for each missing run. One that is done goes before any that is not.
std::vector<OtherBuildsRun> find_in_other_builds(const Ledger& ledger, const std::filesystem::path& sweep_folder);

/// Lets them stand for the ledger's runs. Those that are not settled must then not be run.
void adopt(Ledger& ledger, std::vector<OtherBuildsRun> runs);

}  // namespace weft::batch
