// All that a run needs to go on from where it was. Randomness and the order of the data follow from the step.
#pragma once

#include <limits>

#include "engine/runtime/training.hpp"

namespace weft::engine {

inline constexpr const char* checkpoint_file = "checkpoint.safetensors";

/// When a run saves itself, and when it stops. It also saves and stops once there is a stop_signal().
struct Checkpointing {
  /// Names what is being run; a checkpoint with another key is refused. Without this function, none is written.
  std::function<std::string()> key;
  /// Seconds between checkpoints. Slow ones come more seldom, so that they take at most a tenth of the time.
  double interval = 10;
  /// Seconds, counting the attempts before this one.
  double time_limit = std::numeric_limits<double>::infinity();
};

struct Checkpoint {
  /// Empty in one that only marks its folder as that of a run that has begun.
  std::string key;
  /// The first stage that is not done.
  int stage = 0;
  /// The seconds, metrics, histories, notices, figures and files so far.
  Outcome outcome;
  /// Of `stage`; its step is 0 between stages.
  TrainingState training;
  /// The model's tensors, and Training::tensors.
  Safetensors weights, training_tensors;
};

void write_checkpoint(const std::filesystem::path& folder, Checkpoint checkpoint);

/// Throws InputError for a file that is damaged or of another version.
Checkpoint read_checkpoint(const std::filesystem::path& folder);
Checkpoint parse_checkpoint(std::string_view bytes, const std::string& name);

/// Removes the temporary files that a killed writer left. The caller must hold the folder.
void remove_partial_files(const std::filesystem::path& folder);

}  // namespace weft::engine
