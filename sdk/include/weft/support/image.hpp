// Image files. Pixels are planar, [image, channel, row, column], and either u8 (0 to 255) or f32 (0 to 1).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/support/array.hpp"

namespace weft {

struct Images {
  Array pixels;
  std::vector<std::int32_t> labels;  ///< One for each image, if the file has them (CIFAR-10).
};

/// PNG, JPEG, IDX, npy or CIFAR-10 binary, told apart by content. Grey has one channel and a palette three; alpha is
/// kept as a last channel.
Images parse_images(std::string_view bytes, const std::string& name);

/// Reads [row, column], [image, row, column] and [image, channel, row, column] arrays as images, and also those
/// whose last axis is plainly the colour. Floats are kept as they are; integers are scaled by 255 or 65,535.
Array as_images(Array array, const std::string& name);

/// u8 pixels divided by 255 and f32 pixels as they are, into pixels.size() floats.
void copy_unit_pixels(const Array& pixels, float* destination);

/// The format of MNIST, with any number of axes.
Array parse_idx(std::string_view bytes, const std::string& name);

/// `pixels` is interleaved, [row, column, channel], with 1 (grey), 3 (RGB) or 4 (RGBA) channels.
std::string encode_png(const std::uint8_t* pixels, int width, int height, int channels);

}  // namespace weft
