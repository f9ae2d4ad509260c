#include "engine/catalog/starters.hpp"

#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "engine/pipeline/json.hpp"
#include "engine/plugin/library.hpp"

namespace weft::engine {
namespace {
namespace fs = std::filesystem;

fs::path shared_folder(const char* name) { return installation_prefix() / "share" / "weft" / name; }

/// Adds the file or folder `name` of `home`, and all that a JSON file among them names in turn.
void collect(const fs::path& home, const fs::path& name, Files& files);

void collect_named(const fs::path& home, const Json& value, Files& files) {
  for (const Json& item : value.items) collect_named(home, item, files);
  std::error_code no_name;
  if (value.text.empty() || std::isalnum(static_cast<unsigned char>(value.text[0])) == 0) return;
  if (fs::exists(home / value.text, no_name)) collect(home, value.text, files);
}

void collect(const fs::path& home, const fs::path& name, Files& files) {
  if (fs::is_directory(home / name)) {
    for (const fs::path& entry : fs::directory_iterator(home / name)) collect(home, name / entry.filename(), files);
  } else if (files.emplace(name, read_file(home / name)).second && name.extension() == ".json") {
    collect_named(home, parse_json(read_source(home / name)), files);
  }
}

}  // namespace

std::map<std::string, std::string> shipped_pipelines() {
  const fs::path home = shared_folder("pipelines");
  std::map<std::string, std::string> pipelines;
  for (const fs::path& file : fs::recursive_directory_iterator(home)) {
    if (file.extension() != ".json") continue;
    const Json document = parse_json(read_source(file));
    if (document.find("stages") == nullptr) continue;
    const Json* description = document.find("description");
    pipelines[file.lexically_relative(home).replace_extension()] = description != nullptr ? description->text : "";
  }
  return pipelines;
}

Files pipeline_files(const std::string& name) {
  const fs::path wanted = fs::path(name).replace_extension();
  std::vector<std::string> known;
  std::vector<std::string> matches;
  for (const auto& [other, description] : shipped_pipelines()) {
    known.push_back(other);
    if (other == wanted || fs::path(other).filename() == wanted) matches.push_back(other);
  }
  if (matches.empty()) throw InputError(unknown("pipeline", name, known));
  if (matches.size() > 1) throw InputError(in_quotes(name), " could be ", alternatives(matches));
  const fs::path file = shared_folder("pipelines") / (matches[0] + ".json");
  Files files;
  collect(file.parent_path(), file.filename(), files);
  return files;
}

Files plugin_files(const std::string& name) {
  const auto allowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 || !std::ranges::all_of(name, allowed)) {
    throw InputError(in_quotes(name), " cannot name a plugin: begin with a letter, and use letters, digits, _ and -");
  }
  Files files;
  for (const fs::path& file : fs::directory_iterator(shared_folder("template"))) {
    std::string& contents = files[file.filename()] = read_file(file);
    boost::replace_all(contents, "PLUGIN_NAME", name);
    boost::replace_all(contents, "WEFT_PREFIX", installation_prefix().string());
  }
  return files;
}

void write_new_files(const fs::path& folder, const Files& files) {
  for (const auto& [name, contents] : files) {
    const fs::path file = (folder / name).lexically_normal();
    if (fs::exists(fs::symlink_status(file)) && (!fs::is_regular_file(file) || read_file(file) != contents)) {
      throw InputError(file.string(), " exists already; nothing was written");
    }
  }
  for (const auto& [name, contents] : files) {
    if (!fs::exists(folder / name)) write_file(folder / name, contents);
  }
}

}  // namespace weft::engine
