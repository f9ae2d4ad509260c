#include "weft/support/image.hpp"

#include <algorithm>
#include <array>

#include "arrays/pictures.hpp"
#include "arrays/stored.hpp"
#include "weft/error.hpp"
#include "weft/support/npy.hpp"
#include "weft/support/strings.hpp"

namespace weft {
namespace {

constexpr std::int64_t cifar_side = 32, cifar_pixels = 3 * cifar_side * cifar_side, cifar_classes = 10;

struct IdxType {
  char code;
  StoredType type;
};

constexpr IdxType idx_types[] = {
    {0x08, {StoredType::unsigned_integer, 1}},     {0x09, {StoredType::signed_integer, 1}},
    {0x0B, {StoredType::signed_integer, 2, true}}, {0x0C, {StoredType::signed_integer, 4, true}},
    {0x0D, {StoredType::floating, 4, true}},       {0x0E, {StoredType::floating, 8, true}}};

const IdxType* idx_type(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 0 || bytes[1] != 0 || bytes[3] == 0) return nullptr;
  const IdxType* found = std::ranges::find(idx_types, bytes[2], &IdxType::code);
  return found == std::end(idx_types) ? nullptr : found;
}

/// CIFAR-10 has no header: each record is a label below 10 and then the pixels.
bool is_cifar(std::string_view bytes) {
  if (bytes.empty() || bytes.size() % (cifar_pixels + 1) != 0) return false;
  for (std::size_t start = 0; start < bytes.size(); start += cifar_pixels + 1) {
    if (static_cast<unsigned char>(bytes[start]) >= cifar_classes) return false;
  }
  // An IDX file of just this size would state few axes and a count below 2^24.
  return idx_type(bytes) == nullptr || bytes[3] > 4 || bytes[4] != 0;
}

Images parse_cifar(std::string_view bytes) {
  Images images{{Array::Type::u8, {std::ssize(bytes) / (cifar_pixels + 1), 3, cifar_side, cifar_side}}};
  images.pixels.bytes.reserve(images.pixels.size());
  for (; !bytes.empty(); bytes.remove_prefix(cifar_pixels + 1)) {
    images.labels.push_back(bytes[0]);
    images.pixels.bytes += bytes.substr(1, cifar_pixels);
  }
  return images;
}

Array as_pixel_type(Array array, const std::string& name) {
  if (array.type == Array::Type::f64) return array.converted(Array::Type::f32, name);
  if (array.type != Array::Type::i32) return array;
  const auto [least, most] = std::ranges::minmax(array.values<std::int32_t>());
  if (least < 0 || most > 65535) {
    throw InputError(name, ": integer pixels must lie from 0 to 65535, but these reach ", least < 0 ? least : most,
                     "; save them as floats");
  }
  if (most <= 255 && array.stored_size != 2) return array.converted(Array::Type::u8, name);
  array = array.converted(Array::Type::f32, name);
  for (float& pixel : array.values<float>()) pixel /= 65535;
  return array;
}

}  // namespace

Array parse_idx(std::string_view bytes, const std::string& name) {
  const IdxType* type = idx_type(bytes);
  if (type == nullptr) throw InputError(name, ": is not an IDX file");
  const std::size_t start = 4 + std::size_t{4} * static_cast<unsigned char>(bytes[3]);
  if (bytes.size() < start) throw InputError(name, ": the IDX header is cut short");
  std::vector<std::int64_t> shape;
  for (std::size_t at = 4; at < start; at += 4) shape.push_back(read_unsigned(bytes.substr(at, 4), true));
  return decode_array(type->type, shape, bytes.substr(start), name);
}

Array as_images(Array array, const std::string& name) {
  std::vector<std::int64_t>& shape = array.shape;
  if (shape.size() < 2 || shape.size() > 4 || array.size() == 0) {
    throw InputError(name, ": an array of shape ", extents_text(shape), " is not [image, channel, row, column]");
  }
  const bool colour_last = shape.back() == 3 || shape.back() == 4 || shape.back() == 1;
  if (shape.size() == 2) {
    shape.insert(shape.begin(), {1, 1});
  } else if (shape.size() == 3 && colour_last && shape[0] > 4 && shape[1] > 4) {
    shape.insert(shape.begin(), 1);
    array = permute_axes(array, {0, 3, 1, 2});
  } else if (shape.size() == 3) {
    shape.insert(shape.begin() + 1, 1);
  } else if (colour_last && shape[1] > 4 && shape[2] > 4) {
    array = permute_axes(array, {0, 3, 1, 2});
  }
  return as_pixel_type(std::move(array), name);
}

Images parse_images(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with(png_signature)) return {parse_png(bytes, name)};
  if (bytes.starts_with(jpeg_signature)) return {parse_jpeg(bytes, name)};
  if (is_npy(bytes)) return {as_images(parse_npy(bytes, name), name)};
  if (is_cifar(bytes)) return parse_cifar(bytes);
  if (idx_type(bytes) != nullptr) return {as_images(parse_idx(bytes, name), name)};
  throw InputError(name, ": is not PNG, JPEG, npy, IDX or CIFAR-10 binary (whole records of ", cifar_pixels + 1,
                   " bytes)");
}

void copy_unit_pixels(const Array& pixels, float* destination) {
  if (pixels.type != Array::Type::u8) {
    std::ranges::copy(pixels.values<float>(), destination);
    return;
  }
  std::array<float, 256> unit;
  for (std::size_t level = 0; level < unit.size(); ++level) unit[level] = static_cast<float>(level) / 255;
  std::ranges::transform(pixels.values<std::uint8_t>(), destination, [&](std::uint8_t level) { return unit[level]; });
}

}  // namespace weft
