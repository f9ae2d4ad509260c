// Cameras store a photograph as the sensor saw it, and say in its EXIF data which way is up.
#pragma once

#include "weft/support/array.hpp"

namespace weft {

/// `pixels` are the bytes [image, channel, row, column] that `jpeg` decodes to.
Array upright(Array pixels, std::string_view jpeg);

}  // namespace weft
