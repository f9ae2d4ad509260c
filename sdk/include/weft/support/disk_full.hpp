#pragma once

#include <stdexcept>

namespace weft {

/// What write_file throws when space or quota has run out. It is no fault of the run, which may go on later.
struct DiskFull : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace weft
