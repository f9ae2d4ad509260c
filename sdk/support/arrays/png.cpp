#include <stb_image.h>
#include <zlib.h>

#include <memory>

#include "arrays/pictures.hpp"
#include "arrays/stored.hpp"

namespace weft {
namespace {

/// stb allocates whatever length a chunk states, and ignores the checksums.
void check_png_chunks(std::string_view bytes, const std::string& name) {
  constexpr std::size_t framing = 12;
  for (bytes.remove_prefix(png_signature.size()); bytes.size() >= framing;) {
    const std::size_t length = read_unsigned(bytes.substr(0, 4), true);
    if (length > bytes.size() - framing) break;
    const std::string_view chunk = bytes.substr(4, 4 + length);
    if (chunk.starts_with("IEND")) return;
    const bool essential = chunk[0] < 'a';
    if (essential && crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size()) !=
                         read_unsigned(bytes.substr(8 + length, 4), true)) {
      throw InputError(name, ": the image is damaged: a checksum is wrong");
    }
    bytes.remove_prefix(framing + length);
  }
  throw InputError(name, ": the image is cut short");
}

}  // namespace

Array parse_png(std::string_view bytes, const std::string& name) {
  if (bytes.size() > INT32_MAX) throw InputError(name, ": is too large for an image");
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0) {
    throw InputError(name, ": the image's header is damaged, or states too large a size");
  }
  // Deflate packs 1,032 bytes into one at best, and a byte holds at most 8 pixels.
  check_picture_size(width, height, bytes.size(), 8 * 1032, name);
  check_png_chunks(bytes, name);
  const bool deep = stbi_is_16_bit_from_memory(data, size) != 0;
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      deep ? static_cast<void*>(stbi_load_16_from_memory(data, size, &width, &height, &channels, 0))
           : stbi_load_from_memory(data, size, &width, &height, &channels, 0),
      stbi_image_free);
  if (!pixels) throw InputError(name, ": the image is damaged or cut short");
  if (deep) return to_planes<stbi_us, float>(static_cast<const stbi_us*>(pixels.get()), channels, height, width);
  return to_planes<stbi_uc, stbi_uc>(static_cast<const stbi_uc*>(pixels.get()), channels, height, width);
}

}  // namespace weft
