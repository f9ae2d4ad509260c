#include <libexif/exif-data.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "arrays/pictures.hpp"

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

/// Cameras store a photograph as the sensor saw it, and say in its EXIF data which way is up.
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

/// The decoder goes on after a warning, and fills in what it lacks. These warnings cost no pixel, and real files have
/// them. As it tells only the first, the end of the data is looked for too.
bool is_harmless(tjhandle decoder, std::string_view jpeg) {
  const std::string_view cause = tjGetErrorStr2(decoder);
  const auto says = [&](const char* words) { return cause.find(words) != std::string_view::npos; };
  return tjGetErrorCode(decoder) == TJERR_WARNING &&
         (says("extraneous bytes") || says("JFIF revision") || says("Invalid SOS parameters")) &&
         jpeg.find("\xFF\xD9", jpeg.rfind("\xFF\xDA")) != std::string_view::npos;
}

/// JPEG stores inks inverted, so each colour is the product of its ink and the black.
void inks_to_colours(std::vector<std::uint8_t>& pixels) {
  const std::size_t colours = pixels.size() / 4 * 3;
  for (std::size_t at = 0; at < colours; ++at) {
    pixels[at] = (pixels[at / 3 * 4 + at % 3] * pixels[at / 3 * 4 + 3] + 127) / 255;
  }
  pixels.resize(colours);
}

}  // namespace

Array parse_jpeg(std::string_view bytes, const std::string& name) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) throw std::bad_alloc();
  const auto require = [&](int status) {
    if (status == 0 || is_harmless(decoder.get(), bytes)) return;
    throw InputError(name, ": the image is damaged, cut short or of a rare kind: ", tjGetErrorStr2(decoder.get()));
  };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0, height = 0, subsampling = 0, space = 0;
  require(tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &space));
  if (width < 1 || height < 1) throw InputError(name, ": the image is damaged or cut short: it has no size");
  // A block of 64 pixels needs a bit.
  check_picture_size(width, height, bytes.size(), 8 * 64, name);
  const TJPF format = space == TJCS_GRAY ? TJPF_GRAY : space == TJCS_CMYK || space == TJCS_YCCK ? TJPF_CMYK : TJPF_RGB;
  std::vector<std::uint8_t> pixels(std::size_t{1} * width * height * tjPixelSize[format]);
  require(tjDecompress2(decoder.get(), data, bytes.size(), pixels.data(), width, 0, height, format,
                        TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS));
  if (format == TJPF_CMYK) inks_to_colours(pixels);
  return upright(to_planes<std::uint8_t, std::uint8_t>(pixels.data(), format == TJPF_GRAY ? 1 : 3, height, width),
                 bytes);
}

}  // namespace weft
