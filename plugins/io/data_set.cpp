#include "data_set.hpp"

#include <weft/error.hpp>
#include <weft/support/file.hpp>
#include <weft/support/npy.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <map>

namespace io {
namespace fs = std::filesystem;
namespace {

using weft::Array;
using weft::InputError;

constexpr std::int32_t class_limit = 1'000'000;

/// The runs of letters and digits, in lower case.
std::vector<std::string> words_of(const std::string& name) {
  std::vector<std::string> words(1);
  for (const char letter : weft::lower_case(name)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool has_word(const std::string& name, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string> words = words_of(name);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

std::vector<std::int32_t> labels_of(const Array& array, const Part& part, const std::string& place) {
  const std::int64_t count = part.images.pixels.shape[0];
  if (array.shape.empty() || array.shape[0] != count || array.size() != static_cast<std::size_t>(count)) {
    throw InputError(place, ": labels of shape ", weft::extents_text(array.shape),
                     " are not one class number for each of ", count, " images");
  }
  const Array whole = array.converted(Array::Type::i32, place);
  const auto labels = whole.values<std::int32_t>();
  for (const std::int32_t label : labels) {
    if (label < 0 || label >= class_limit)
      throw InputError(place, ": the label ", label, " is not from 0 to ", class_limit - 1);
  }
  return {labels.begin(), labels.end()};
}

/// Here the first axis always counts the images, which for a lone array it need not.
Array as_many_images(Array array, const std::string& place) {
  if (array.shape.size() == 3) array.shape.insert(array.shape.begin() + 1, 1);
  if (array.shape.size() != 4) {
    throw InputError(place, ": images of shape ", weft::extents_text(array.shape),
                     " must be [image, row, column] or have channels too");
  }
  return weft::as_images(std::move(array), place);
}

bool is_idx_images(const fs::path& file) {
  const std::string name = file.filename();
  return name.find("images") != std::string::npos && has_word(name, {"idx3", "idx4", "idx"});
}

Part read_idx_pair(const fs::path& file) {
  std::string name = file.extension() == ".gz" ? file.stem() : file.filename();
  name.replace(name.find("images"), 6, "labels");
  if (const std::size_t at = std::min(name.find("idx3"), name.find("idx4")); at != std::string::npos)
    name[at + 3] = '1';
  fs::path labels = file.parent_path() / name;
  if (!fs::exists(labels) && fs::exists(labels.string() + ".gz")) labels += ".gz";
  Part part{file,
            split_named_in(name).value_or(Split::train),
            {as_many_images(weft::parse_idx(weft::read_unpacked(file), file), file)}};
  part.images.labels = labels_of(weft::parse_idx(weft::read_unpacked(labels), labels), part, labels);
  return part;
}

Part read_cifar(const fs::path& file) {
  Part part{file, split_named_in(file.filename()).value_or(Split::train),
            weft::parse_images(weft::read_unpacked(file), file)};
  if (part.images.labels.empty())
    throw InputError(file, ": has images but no labels; io.read_images reads such a file");
  return part;
}

/// Pairs such as x_train and y_train, train_images and train_labels, or just images and labels.
std::vector<Part> read_npz(const fs::path& file) {
  std::vector<weft::NamedArray> arrays = weft::parse_npz(weft::read_file(file), file);
  std::map<Split, std::array<weft::NamedArray*, 2>> pairs;
  std::vector<std::string> names;
  for (weft::NamedArray& named : arrays) {
    names.push_back(named.name);
    const bool labels = has_word(named.name, {"y", "labels", "label", "target", "targets"});
    if (has_word(named.name, {"names"}) || (!labels && !has_word(named.name, {"x", "images", "image", "data"})))
      continue;
    const Split split = split_named_in(named.name).value_or(split_named_in(file.filename()).value_or(Split::train));
    weft::NamedArray*& slot = pairs[split][labels ? 1 : 0];
    if (slot != nullptr)
      throw InputError(file, ": cannot choose between ", weft::quoted_list({slot->name, named.name}));
    slot = &named;
  }
  const auto incomplete = [](const auto& pair) { return pair.second[0] == nullptr || pair.second[1] == nullptr; };
  if (pairs.empty() || std::ranges::any_of(pairs, incomplete)) {
    throw InputError(file, ": needs pairs such as \"images\" and \"labels\" or \"x_train\" and \"y_train\", but has ",
                     weft::quoted_list(names));
  }
  std::vector<Part> parts;
  for (const auto& [split, pair] : pairs) {
    const auto place = [&](const weft::NamedArray* named) {
      return file.string() + ": array " + weft::in_quotes(named->name);
    };
    Part& part = parts.emplace_back(Part{file, split, {as_many_images(std::move(pair[0]->array), place(pair[0]))}});
    part.images.labels = labels_of(pair[1]->array, part, place(pair[1]));
  }
  return parts;
}

enum class Format { none, idx, cifar, npz };

Format format_of(const fs::path& file) {
  const std::string extension = weft::extension_of(file);
  return is_idx_images(file)   ? Format::idx
         : extension == ".bin" ? Format::cifar
         : extension == ".npz" ? Format::npz
                               : Format::none;
}

/// The folder's files of labelled images. Only CIFAR-10 spreads a split over several.
std::vector<fs::path> data_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : entries_of(folder)) {
    const bool unpacked_too = file.extension() == ".gz" && fs::is_regular_file(fs::path(file).replace_extension());
    if (format_of(file) == Format::none || unpacked_too || fs::is_directory(file)) continue;
    for (const fs::path& other : files) {
      const bool same_split = split_named_in(file.filename()) == split_named_in(other.filename());
      if (format_of(file) == format_of(other) && (format_of(file) == Format::cifar || !same_split)) continue;
      throw InputError(folder, ": holds more than one data set (",
                       weft::quoted_list({other.filename(), file.filename()}), "); give each set a folder");
    }
    files.push_back(file);
  }
  return files;
}

DataSet read_files(const std::vector<fs::path>& files, const ReadOptions& options) {
  if (options.size) throw weft::ParameterError("size", "only pictures in class folders can be scaled");
  std::vector<std::vector<Part>> parts(files.size());
  options.for_each(files.size(), [&](std::size_t i) {
    if (format_of(files[i]) == Format::npz) {
      parts[i] = read_npz(files[i]);
    } else {
      parts[i].push_back(format_of(files[i]) == Format::idx ? read_idx_pair(files[i]) : read_cifar(files[i]));
    }
  });
  DataSet data;
  for (std::vector<Part>& some : parts) std::ranges::move(some, std::back_inserter(data.parts));
  if (const fs::path names = files[0].parent_path() / "batches.meta.txt"; fs::exists(names)) {
    std::istringstream lines(weft::read_text(names));
    for (std::string name; lines >> name;) data.classes.push_back(name);
  }
  for (const Part& part : data.parts) {
    while (std::ssize(data.classes) <= std::ranges::max(part.images.labels))
      data.classes.push_back(std::to_string(data.classes.size()));
  }
  return data;
}

DataSet read_any(const fs::path& path, const ReadOptions& options, int depth) {
  if (!fs::is_directory(path)) {
    // Sweeps notice changes only within the path, and these formats keep labels or class names in files beside it.
    if (fs::exists(path) && (format_of(path) == Format::idx || format_of(path) == Format::cifar)) {
      throw InputError(path, ": is only a part of a data set; name the folder that holds it");
    }
    return read_files({path}, options);
  }
  if (const std::vector<fs::path> files = data_files_in(path); !files.empty()) return read_files(files, options);
  // Archives unpack into a folder of their own, such as cifar-10-batches-bin.
  const std::vector<fs::path> folders = folders_in(path);
  if (folders.size() == 1 && depth < 3) return read_any(folders[0], options, depth + 1);
  return read_class_folders(path, options);
}

}  // namespace

std::optional<Split> split_named_in(const std::string& name) {
  if (has_word(name, {"train", "training"})) return Split::train;
  if (has_word(name, {"test", "testing", "t10k"})) return Split::test;
  if (has_word(name, {"val", "valid", "validation", "dev"})) return Split::val;
  return std::nullopt;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && name != "__MACOSX") entries.push_back(entry.path());
  }
  if (error) throw InputError(folder, ": cannot be read: ", weft::lower_case(error.message()));
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> folders_in(const fs::path& folder) {
  std::vector<fs::path> folders = entries_of(folder);
  std::erase_if(folders, [](const fs::path& entry) { return !fs::is_directory(entry); });
  return folders;
}

void require_alike(const Part& first, const Part& part) {
  const std::span<const std::int64_t> one(first.images.pixels.shape), other(part.images.pixels.shape);
  if (one[2] == other[2] && one[3] == other[3] && (one[1] == other[1] || one[1] * other[1] == 3)) return;
  throw InputError(part.file, ": has images of ", weft::extents_text(other.subspan(1)), ", but ", first.file, " has ",
                   weft::extents_text(one.subspan(1)), "; for pictures, set \"size\" to scale them all");
}

DataSet read_data_set(const fs::path& path, const ReadOptions& options) {
  DataSet data = read_any(path, options, 0);
  if (data.parts.empty()) {
    throw InputError(path,
                     ": has no IDX files, CIFAR-10 batches or npz file, nor a folder of PNG or JPEG files for each of "
                     "several classes");
  }
  for (const Part& part : data.parts) require_alike(data.parts[0], part);
  // With nothing meant for training, as when only a test file is given, the names say nothing about the splits.
  if (std::ranges::count(data.parts, Split::train, &Part::split) == 0) {
    for (Part& part : data.parts) part.split = Split::train;
  }
  std::ranges::stable_sort(data.parts, {}, &Part::split);
  return data;
}

}  // namespace io
