// Time series from a text table. docs/structure.md has the forms.
#pragma once

#include "series.hpp"

namespace structure {

/// Columns by name. What is left empty is found from the header and the cells.
struct SeriesColumns {
  std::string id, time;
  std::vector<std::string> values;
};

struct SeriesFile {
  Series series;
  /// What was left out or looks wrong, for the user.
  std::vector<std::string> notes;
};

SeriesFile parse_series(std::string bytes, const std::string& name, const SeriesColumns& wanted = {});

}  // namespace structure
