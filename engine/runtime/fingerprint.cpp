#include "engine/runtime/fingerprint.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <set>

namespace weft::engine {
namespace {
namespace fs = std::filesystem;

class Digest {
 public:
  Digest() { XXH3_128bits_reset(state_.get()); }

  /// Texts and lists go in with their lengths, so that no two sequences of values give the same bytes.
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }
  void add_bytes(const void* bytes, std::size_t count) { XXH3_128bits_update(state_.get(), bytes, count); }

  std::string text() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return fmt::format("{:016x}{:08x}", hash.high64, hash.low64 >> 32);
  }

 private:
  template <class Value>
  void add_one(const Value& value) {
    if constexpr (std::is_same_v<Value, Reference>) {
      add(value.node, value.port);
    } else if constexpr (std::is_same_v<Value, Metric>) {
      add(value.name, value.port);
    } else if constexpr (std::ranges::range<Value>) {
      add(value.size());
      for (const auto& item : value) add_one(item);
    } else {
      static_assert(std::is_arithmetic_v<Value> || std::is_enum_v<Value>);
      add_bytes(&value, sizeof value);
    }
  }

  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

std::string digest_of_contents(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  Digest digest;
  std::array<char, 1 << 16> block;
  while (stream.read(block.data(), block.size()).gcount() > 0) digest.add_bytes(block.data(), stream.gcount());
  if (!stream.eof()) throw InputError(file.string(), ": cannot be read");
  return digest.text();
}

// The structured bindings below name every member, so that a new one cannot be left out of the fingerprint unseen.
// Stored runs are found by these digests: a new member may count only where a pipeline uses it, and nothing may go in
// by its place in a node's declaration.

void add_setting(Digest& digest, const Setting& setting, const weft_parameter& parameter, Fingerprints& inputs) {
  const auto& [given, written, integer, number, text, numbers, texts, from, to, place] = setting;
  const bool is_input = parameter.type == WEFT_PATH && given && integer < 0;
  // Defaults are part of the build.
  if (!written && !is_input) return;
  digest.add(std::string_view(parameter.name), text.empty() ? integer : 0, number,
             is_input ? at_place(place, [&] { return inputs.of_input(setting.text); }) : text, numbers, texts, from,
             to);
}

void add_ports(Digest& digest, const Graph& graph, const std::vector<Port>& ports) {
  digest.add(ports.size());
  for (const Port port : ports) digest.add(graph.name_of(port));
}

void add_stage(Digest& digest, const StageSpec& stage, Fingerprints& inputs) {
  const auto& [kind, place, nodes, metrics, split, validation_split, epochs, validate_every, keep_best,
               greater_is_better, patience, freeze, file] = stage;
  digest.add(kind, nodes, metrics, split, validation_split, epochs, validate_every, keep_best, greater_is_better,
             patience, freeze, file.empty() ? "" : at_place(place, [&] { return inputs.of_input(stage.file); }));
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  Digest digest;
  digest.add_bytes(bytes.data(), bytes.size());
  return digest.text();
}

std::string_view without_build(std::string_view key) { return key.substr(key.find('-') + 1); }

std::string Fingerprints::of(const Graph& graph) {
  Digest digest;
  std::set<std::string> code{of_code("/proc/self/exe")};
  digest.add(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    const auto& [name, type, place, inputs, settings, owner, frozen, trains] = static_cast<const NodeSpec&>(node);
    code.insert(of_code(type->library));
    digest.add(name, type->name, owner, frozen, trains);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (node.sources[index]) digest.add(inputs[index].label, graph.name_of(node.sources[index]));
    }
    for (std::size_t index = 0; index < settings->size(); ++index) {
      add_setting(digest, (*settings)[index], type->parameters[index], *this);
    }
    for (const Function& function : node.functions) {
      add_ports(digest, graph, function.from);
      add_ports(digest, graph, function.to);
    }
  }
  for (const Stage& stage : graph.stages) {
    add_stage(digest, stage, *this);
    digest.add(stage.actors);
    add_ports(digest, graph, stage.metric_ports);
  }
  Digest build;
  build.add(code);
  return build.text().substr(0, 12) + "-" + digest.text();
}

std::string Fingerprints::of_input(const fs::path& path) {
  // Readers go by names as well as by contents.
  if (!fs::is_directory(path)) return path.filename().string() + "/" + of_file(path);
  std::vector<fs::path> files;
  std::error_code ignored;
  using enum fs::directory_options;
  for (fs::recursive_directory_iterator entry(path, follow_directory_symlink | skip_permission_denied), end;
       entry != end; ++entry) {
    if (entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    } else if (fs::equivalent(entry->path(), results_, ignored)) {
      entry.disable_recursion_pending();
    }
  }
  std::ranges::sort(files);
  Digest digest;
  for (const fs::path& file : files) digest.add(file.lexically_relative(path).string(), of_file(file));
  return digest.text();
}

std::string Fingerprints::of_file(const fs::path& file) {
  using namespace std::chrono;
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) throw InputError(file.string(), ": no such file");
  if (!S_ISREG(status.st_mode)) throw InputError(file.string(), ": is not a file that can be read twice");
  // Unlike the time of modification, the time of the last change cannot be set back.
  const nanoseconds changed = seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec);
  last_change_ = std::max<std::int64_t>(last_change_, changed.count());
  // File times are coarse, so a fresh file could change again and keep its time.
  if (system_clock::now().time_since_epoch() - changed < 2s) return digest_of_contents(file);
  Known& known = files_[file.string()];
  const auto inode = static_cast<std::int64_t>(status.st_ino);
  if (known.inode != inode || known.changed != changed.count())
    known = {inode, changed.count(), digest_of_contents(file)};
  return known.digest;
}

/// Code stays as it was loaded, whatever becomes of its file.
const std::string& Fingerprints::of_code(const fs::path& library) {
  std::string& digest = code_[library.string()];
  if (digest.empty()) digest = digest_of_contents(library);
  return digest;
}

}  // namespace weft::engine
