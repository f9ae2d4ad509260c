// One run, as it is handed to a worker or to a Slurm task.
#pragma once

#include "engine/batch/sweep.hpp"

namespace weft::batch {

struct Job {
  /// The name of its folder.
  std::string name() const { return text(key, "-", seed); }

  Case values;
  std::uint64_t seed = 0;
  /// The case's fingerprint and the memory that it needs, once they are known.
  std::string key;
  double bytes = 0;
};

/// Jobs that are made on demand.
struct Jobs {
  std::size_t count = 0;
  std::function<Job(std::size_t index)> at;
};

/// A JSON object on one line.
std::string encode(const Job& job);

/// Gives values back the places where they were written, which errors point at and relative paths start from.
class JobDecoder {
 public:
  Job decode(const engine::Json& encoded);

 private:
  std::map<std::string, std::shared_ptr<const engine::Source>> sources_;
};

/// `name` stands for the text in messages.
engine::Json parse_json_text(std::string text, std::string name);

}  // namespace weft::batch
