// stb_image_write would do this too, but tries five filters a row and takes several times as long.
#include <zlib.h>

#include <stdexcept>

#include "weft/support/image.hpp"

namespace weft {
namespace {

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::string encode_png(const std::uint8_t* pixels, int width, int height, int channels) {
  if (width < 1 || height < 1 || channels < 1 || channels > 4) throw std::logic_error("a PNG cannot have this shape");
  const std::size_t row_size = static_cast<std::size_t>(width) * channels, step = channels;
  std::vector<Bytef> filtered((row_size + 1) * height);
  Bytef* out = filtered.data();
  for (int row = 0; row < height; ++row, pixels += row_size) {
    *out++ = 1;  // The "Sub" filter: each byte less the one to its left.
    for (std::size_t i = 0; i < row_size; ++i) *out++ = pixels[i] - (i < step ? 0 : pixels[i - step]);
  }
  uLongf size = compressBound(filtered.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, filtered.data(), filtered.size(), Z_BEST_SPEED) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  constexpr char colour_types[] = {0, 4, 2, 6};
  const std::string header =
      big_endian(width) + big_endian(height) + std::string{8, colour_types[channels - 1], 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR", header) + chunk("IDAT", packed) + chunk("IEND", "");
}

}  // namespace weft
