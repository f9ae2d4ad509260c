// All that a run produces besides its writers' files.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/compile/notices.hpp"

namespace weft::engine {

struct Figure {
  std::string title;
  /// "image/svg+xml", "image/png", or "text/csv" for a table.
  std::string media_type;
  std::string bytes;
};

/// One training stage, a row per `stride` epochs. Long stages are thinned, so that memory stays flat.
struct History {
  int stage = 0;
  /// "loss", then any of "val/loss", "accuracy", "val/accuracy" ...
  std::vector<std::string> columns;
  /// Counted from 1.
  std::vector<std::int64_t> epochs;
  /// Row by row.
  std::vector<double> values;
  std::int64_t stride = 1;
};

struct Outcome {
  /// "done", "failed" or "interrupted".
  std::string status = "done";
  std::string error;
  /// The pipeline's file name without its folder, and its "description".
  std::string pipeline;
  std::string description;
  /// Each var with its value as JSON text.
  std::vector<std::pair<std::string, std::string>> vars;
  std::uint64_t seed = 0;
  int threads = 1;
  double seconds = 0;
  std::int64_t weight_count = 0;
  std::vector<std::pair<std::string, double>> metrics;
  std::vector<History> histories;
  std::vector<Notice> notices;
  std::vector<Figure> figures;
  /// What the writers put into the run's folder.
  std::vector<std::string> files;
  /// The pipeline as it ran, as JSON that runs again, and as an SVG picture (which may be empty).
  std::string pipeline_json;
  std::string pipeline_svg;
};

}  // namespace weft::engine
