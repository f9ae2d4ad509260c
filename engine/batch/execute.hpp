// Runs jobs on this machine.
#pragma once

#include "engine/batch/job.hpp"
#include "engine/batch/settings.hpp"
#include "engine/batch/sweep_folder.hpp"

namespace weft::batch {

using RecordHandler = std::function<void(std::size_t job, Record record)>;

/// Runs each job that is not settled, or waits for the command that has claimed it, and hands over its record. Returns
/// early after a stop signal, once the runs have saved themselves. Throws DiskFull.
void execute(const Jobs& jobs, const Settings& settings, const Claims& claims, const RecordHandler& on_record);

}  // namespace weft::batch
