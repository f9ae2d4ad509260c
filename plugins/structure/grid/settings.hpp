// The parameters that describe a patch and its packing, which the grid node and its plots share.
#pragma once

#include <weft/call.hpp>
#include <weft/declaration.hpp>

#include "geometry.hpp"

namespace structure {

struct GridSettings {
  static void declare(weft::Declaration& node);
  explicit GridSettings(const weft::Parameters& parameters);

  /// Refuses a grid that is empty or too large to index.
  Grid on(Cell size) const;

  Patch patch;
  Packing packing;
};

/// A list of at most `most` whole numbers.
std::vector<Index> whole_numbers(const weft::Parameters& parameters, const char* name, std::size_t most);

}  // namespace structure
