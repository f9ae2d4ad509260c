// Runs a stage's writers, and takes what they make.
#pragma once

#include "engine/runtime/outcome.hpp"
#include "engine/runtime/program.hpp"

namespace weft::engine {

/// `program` has computed the writers' inputs. They run one after another, so that the report keeps their order.
void run_writers(Model& model, const Program& program, const std::filesystem::path& folder, Outcome& outcome);

/// A later value of one name replaces the earlier.
void set_metric(Model& model, Outcome& outcome, const std::string& name, double value);

}  // namespace weft::engine
