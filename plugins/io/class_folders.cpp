#include <stb_image_resize.h>
#include <unistd.h>
#include <weft/error.hpp>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>

#include "data_set.hpp"

namespace io {
namespace fs = std::filesystem;
namespace {

using weft::Array;

/// Formats that cannot be read count too: they are refused later, since leaving them out would go unnoticed.
bool is_picture(const fs::path& file) {
  constexpr std::array extensions{".png", ".jpg",  ".jpeg", ".jfif", ".npy", ".bmp", ".gif",
                                  ".tif", ".tiff", ".webp", ".heic", ".pgm", ".ppm"};
  return std::ranges::count(extensions, weft::extension_of(file)) > 0;
}

Array unit_pixels(const Array& pixels) {
  Array unit = Array::zeros(Array::Type::f32, pixels.shape);
  weft::copy_unit_pixels(pixels, unit.values<float>().data());
  return unit;
}

/// Without its alpha channel, as it looks on a white page.
Array on_white(const Array& pixels) {
  Array flat = unit_pixels(pixels);
  const std::span<float> values = flat.values<float>();
  const std::size_t area = flat.shape[2] * flat.shape[3], alpha = values.size() - area;
  for (std::size_t i = 0; i < alpha; ++i) values[i] += (1 - values[alpha + i % area]) * (1 - values[i]);
  --flat.shape[1];
  flat.bytes.resize(alpha * sizeof(float));
  return flat;
}

Array scaled(const Array& pixels, int rows, int columns) {
  const Array source = unit_pixels(pixels);
  const auto height = static_cast<int>(source.shape[2]), width = static_cast<int>(source.shape[3]);
  Array result = Array::zeros(Array::Type::f32, {1, source.shape[1], rows, columns});
  for (std::int64_t channel = 0; channel < source.shape[1]; ++channel) {
    if (stbir_resize_float(&source.values<float>()[channel * height * width], width, height, 0,
                           &result.values<float>()[channel * rows * columns], columns, rows, 0, 1) == 0) {
      throw std::bad_alloc();
    }
  }
  return result;
}

Array read_picture(const std::string& file, const ReadOptions& options) {
  Array pixels = weft::parse_images(weft::read_unpacked(file), file).pixels;
  if (pixels.shape[0] != 1) throw weft::InputError(file, ": holds ", pixels.shape[0], " images, but one is expected");
  const bool alpha = (pixels.shape[1] == 2 || pixels.shape[1] == 4) && weft::extension_of(file) != ".npy";
  if (alpha) pixels = on_white(pixels);
  if (!options.size || std::ranges::equal(*options.size, std::span(pixels.shape).last(2))) return pixels;
  return scaled(pixels, (*options.size)[0], (*options.size)[1]);
}

struct Listing {
  std::vector<Part> parts;
  std::vector<std::string> class_of_part;

  void add(const fs::path& folder, const std::string& class_name, Split split, int depth = 0) {
    for (const fs::path& entry : entries_of(folder)) {
      if (is_picture(entry)) {
        parts.push_back({entry, split});
        class_of_part.push_back(class_name);
      } else if (depth < 2 && fs::is_directory(entry)) {
        add(entry, class_name, split, depth + 1);
      }
    }
  }
};

Listing list_pictures(const fs::path& root) {
  // A folder of vehicles may well have a class "train", but that holds pictures and not classes.
  const std::vector<fs::path> folders = folders_in(root);
  const bool has_splits = std::ranges::any_of(folders, [](const fs::path& folder) {
    return split_named_in(folder.filename()) == Split::train && folders_in(folder).size() > 1;
  });
  Listing listing;
  for (const fs::path& folder : folders) {
    const std::optional<Split> split = split_named_in(folder.filename());
    if (!has_splits) listing.add(folder, folder.filename(), Split::train);
    if (!has_splits || !split) continue;
    const std::size_t before = listing.parts.size();
    for (const fs::path& one_class : folders_in(folder)) listing.add(one_class, one_class.filename(), *split);
    if (listing.parts.size() == before) throw weft::InputError(folder, ": needs a folder of pictures for each class");
  }
  return listing;
}

/// Shorter numbers first, so that folders 0 to 11 get the labels 0 to 11; then other names in byte order.
bool class_precedes(const std::string& one, const std::string& other) {
  const auto rank = [](const std::string& name) {
    return name.find_first_not_of("0123456789") == name.npos ? name.size() : name.npos;
  };
  return rank(one) != rank(other) ? rank(one) < rank(other) : one < other;
}

}  // namespace

DataSet read_class_folders(const fs::path& folder, const ReadOptions& options) {
  Listing listing = list_pictures(folder);
  DataSet data{std::move(listing.parts), listing.class_of_part};
  std::ranges::sort(data.classes, class_precedes);
  data.classes.erase(std::unique(data.classes.begin(), data.classes.end()), data.classes.end());
  if (data.classes.size() < 2) return {};
  const auto read = [&](std::size_t i) {
    const auto label =
        std::ranges::lower_bound(data.classes, listing.class_of_part[i], class_precedes) - data.classes.begin();
    data.parts[i].images = {read_picture(data.parts[i].file, options), {static_cast<std::int32_t>(label)}};
    require_alike(data.parts[0], data.parts[i]);
  };
  // The first picture tells whether the rest can fit: photographs unpack to many times their size on disk.
  read(0);
  const Array& first = data.parts[0].images.pixels;
  const auto bytes = static_cast<double>(data.parts.size() * (first.bytes.size() + first.size() * sizeof(float)));
  if (bytes > static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))) {
    throw weft::InputError(folder, ": ", data.parts.size(), " pictures of ", first.shape[2], " x ", first.shape[3],
                           " need ", weft::byte_size(bytes), ", more than this machine has; set a smaller \"size\"");
  }
  options.for_each(data.parts.size() - 1, [&](std::size_t i) { read(i + 1); });
  return data;
}

}  // namespace io
