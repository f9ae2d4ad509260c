#include "arrays/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>

namespace weft {
namespace {

/// From 1 to 8, as TIFF numbers them, unless the file is at fault.
int orientation_of(std::string_view jpeg) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size()), exif_data_unref);
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

void reverse_each(std::span<std::uint8_t> values, std::int64_t length) {
  for (auto first = values.begin(); first != values.end(); first += length) std::reverse(first, first + length);
}

}  // namespace

Array upright(Array pixels, std::string_view jpeg) {
  const int orientation = orientation_of(jpeg);
  if (orientation < 2 || orientation > 8) return pixels;
  if (orientation > 4) pixels = permute_axes(pixels, {0, 1, 3, 2});
  const std::int64_t columns = pixels.shape[3], area = pixels.shape[2] * columns;
  const bool half_turn = (orientation - 1) % 4 >= 2, mirrored = orientation % 2 == 0;
  if (half_turn) reverse_each(pixels.values<std::uint8_t>(), area);
  if (mirrored) reverse_each(pixels.values<std::uint8_t>(), columns);
  return pixels;
}

}  // namespace weft
