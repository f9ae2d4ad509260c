// Labelled images on disk, in the layouts that data sets come in.
#pragma once

#include <weft/support/image.hpp>

#include <array>
#include <filesystem>
#include <functional>
#include <optional>

namespace io {

enum class Split { train, val, test };

/// The images of one file.
struct Part {
  std::string file;
  Split split = Split::train;
  weft::Images images;
};

struct DataSet {
  std::vector<Part> parts;
  std::vector<std::string> classes;
};

struct ReadOptions {
  /// Rows and columns that the pictures of class folders are scaled to.
  std::optional<std::array<int, 2>> size;
  /// Calls the work with each number below the count, on any threads.
  std::function<void(std::size_t count, const std::function<void(std::size_t)>& work)> for_each;
};

/// The parts agree in rows and columns, and in channels except that grey may stand among colour. Each image has a
/// label, each label a class, and some part is for training.
DataSet read_data_set(const std::filesystem::path& path, const ReadOptions& options);

/// A folder of pictures for each class, with or without train, val and test folders above. Empty if there are none.
DataSet read_class_folders(const std::filesystem::path& folder, const ReadOptions& options);

/// Throws unless the images of the two can stand in one tensor.
void require_alike(const Part& first, const Part& part);

/// The split that a word of the name stands for, as in "t10k-images" and "x_valid".
std::optional<Split> split_named_in(const std::string& name);

/// Sorted, without hidden entries.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);
std::vector<std::filesystem::path> folders_in(const std::filesystem::path& folder);

}  // namespace io
