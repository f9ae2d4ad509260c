// The folder that a run leaves behind.
#pragma once

#include <filesystem>
#include <string_view>

#include "engine/runtime/outcome.hpp"

namespace weft::engine {

/// Creates a folder for one run: `wanted`, which must be new or empty (else InputError), or without it the first free
/// runs/PIPELINE-N. Two processes never get the same folder.
std::filesystem::path create_run_folder(const std::filesystem::path& wanted, std::string_view pipeline_stem);

/// Holds an existing folder as create_run_folder does; false if another run holds it.
bool claim_run_folder(const std::filesystem::path& folder);

/// Writes pipeline.json, history.csv, report.html and, last, summary.json. The runtime writes weights.safetensors.
void write_run_files(const std::filesystem::path& folder, const Outcome& outcome);

}  // namespace weft::engine
