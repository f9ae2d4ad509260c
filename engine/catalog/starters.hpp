// The files that ship with Weft for users to start from.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace weft::engine {

/// Contents by relative path.
using Files = std::map<std::filesystem::path, std::string>;

/// Each pipeline that can run, such as "curves/fit", with its description.
std::map<std::string, std::string> shipped_pipelines();

/// A shipped pipeline with the imports and sample data that it names. Throws InputError for an unknown one.
Files pipeline_files(const std::string& name);

/// The project of a new plugin. Throws InputError for a name that no plugin can have.
Files plugin_files(const std::string& name);

/// Throws InputError, and writes nothing, if `folder` holds one of the files with other contents.
void write_new_files(const std::filesystem::path& folder, const Files& files);

}  // namespace weft::engine
