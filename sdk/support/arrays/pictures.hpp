// PNG and JPEG, as [1, channel, row, column].
#pragma once

#include "weft/error.hpp"
#include "weft/support/array.hpp"

namespace weft {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n", jpeg_signature = "\xFF\xD8\xFF";

Array parse_png(std::string_view bytes, const std::string& name);

/// Turned as its EXIF data says.
Array parse_jpeg(std::string_view bytes, const std::string& name);

/// Refuses a size above the limit, or one that the file cannot hold.
inline void check_picture_size(int width, int height, std::size_t bytes, int most_pixels_per_byte,
                               const std::string& name) {
  constexpr std::int64_t pixel_limit = std::int64_t{1} << 27;
  const std::int64_t area = std::int64_t{width} * height;
  if (area > pixel_limit)
    throw InputError(name, ": ", width, " x ", height, " is above the limit of ", pixel_limit, " pixels");
  if (area > static_cast<std::int64_t>(bytes) * most_pixels_per_byte) {
    throw InputError(name, ": the header promises ", width, " x ", height, " pixels, which ", bytes,
                     " bytes cannot hold");
  }
}

template <class Stored, class Planar>
Array to_planes(const Stored* interleaved, int channels, int height, int width) {
  Array array = Array::zeros(Array::type_of<Planar>(), {1, channels, height, width});
  Planar* planar = array.values<Planar>().data();
  constexpr Planar full = std::is_same_v<Stored, Planar> ? 1 : 65535;
  const std::size_t area = static_cast<std::size_t>(height) * width;
  for (int channel = 0; channel < channels; ++channel) {
    for (std::size_t i = 0; i < area; ++i) *planar++ = interleaved[i * channels + channel] / full;
  }
  return array;
}

}  // namespace weft
