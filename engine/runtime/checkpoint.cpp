#include "engine/runtime/checkpoint.hpp"

#include <weft/support/file.hpp>

#include <nlohmann/json.hpp>

#include "engine/runtime/fingerprint.hpp"

namespace weft::engine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, warning, node, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, title, media_type, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, stage, columns, epochs, values, stride)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, seconds, metrics, histories, notices, figures, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainingState, step, sums, best, best_epoch, stopped_early, history)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, key, stage, outcome, training)

namespace {
namespace fs = std::filesystem;

constexpr const char* version_key = "weft_checkpoint";
constexpr const char* version = "1";
constexpr std::string_view weights_prefix = "weights/", training_prefix = "training/";

std::string checksum(const Safetensors& stored) {
  std::map<std::string_view, std::string> digests;
  for (const NamedArray& one : stored.arrays) digests[one.name] = digest_of(one.array.bytes);
  std::string all;
  for (const auto& [name, digest] : digests) all.append(name).append(digest);
  return digest_of(all);
}

}  // namespace

void write_checkpoint(const fs::path& folder, Checkpoint checkpoint) {
  // CBOR keeps what JSON would not: NaN, infinities and the bytes of pictures.
  const std::vector<std::uint8_t> progress = nlohmann::json::to_cbor(checkpoint);
  Safetensors stored{.arrays = {{"progress", Array::copy_of(progress.data(), {std::ssize(progress)})}}};
  const auto add = [&](std::string_view prefix, Safetensors& part) {
    for (NamedArray& one : part.arrays) stored.arrays.push_back({text(prefix, one.name), std::move(one.array)});
  };
  add(weights_prefix, checkpoint.weights);
  add(training_prefix, checkpoint.training_tensors);
  stored.metadata = {{version_key, version}, {"checksum", checksum(stored)}};
  write_file(folder / checkpoint_file, serialise_safetensors(stored));
}

Checkpoint read_checkpoint(const fs::path& folder) {
  const fs::path file = folder / checkpoint_file;
  return parse_checkpoint(read_file(file, std::numeric_limits<std::int64_t>::max()), file.string());
}

Checkpoint parse_checkpoint(std::string_view bytes, const std::string& name) {
  Safetensors stored = parse_safetensors(bytes, name);
  if (stored.metadata[version_key] != version) throw InputError(name, ": is not a checkpoint of version ", version);
  const Array* progress = find_array(stored.arrays, "progress");
  if (progress == nullptr || stored.metadata["checksum"] != checksum(stored)) throw InputError(name, ": is damaged");
  auto checkpoint = nlohmann::json::from_cbor(progress->bytes).get<Checkpoint>();
  for (NamedArray& one : stored.arrays) {
    const auto take = [&](std::string_view prefix, Safetensors& part) {
      if (one.name.starts_with(prefix)) part.arrays.push_back({one.name.substr(prefix.size()), std::move(one.array)});
    };
    take(weights_prefix, checkpoint.weights);
    take(training_prefix, checkpoint.training_tensors);
  }
  return checkpoint;
}

void remove_partial_files(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(".partial-")) fs::remove(entry.path());
  }
}

}  // namespace weft::engine
