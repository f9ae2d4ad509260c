#include <weft/node.hpp>
#include <weft/records.hpp>

#include "data_set.hpp"

namespace {

using Samples = std::vector<std::int32_t>;

/// Takes the same share of every class out of `samples`, and at least one sample if the share is not zero.
Samples carve(Samples& samples, double share, std::span<const std::int32_t> labels, weft::Random random) {
  random.shuffle(samples);
  std::ranges::stable_sort(samples, {}, [&](std::int32_t sample) { return labels[sample]; });
  const std::size_t total = samples.size();
  const std::size_t wanted = share > 0 ? std::min(std::max<std::size_t>(std::llround(share * total), 1), total - 1) : 0;
  Samples taken, kept;
  for (std::size_t i = 0; i < total; ++i)
    ((i + 1) * wanted / total > i * wanted / total ? taken : kept).push_back(samples[i]);
  std::ranges::sort(taken);
  std::ranges::sort(kept);
  samples = kept;
  return taken;
}

/// Grey among colour fills all three channels.
void copy_pixels(const weft::Array& pixels, weft::Index channels, float* destination) {
  weft::copy_unit_pixels(pixels, destination);
  if (pixels.shape[1] == channels) return;
  const weft::Index area = pixels.shape[2] * pixels.shape[3];
  for (weft::Index plane = pixels.shape[0] * channels - 1; plane > 0; --plane) {
    std::copy_n(destination + plane / channels * area, area, destination + plane * area);
  }
}

struct ImageDataset {
  static void declare(weft::Declaration& node) {
    node.summary("Reads labelled images: IDX files, CIFAR-10 batches, npz, or a folder of pictures for each class.");
    node.path("folder", "The data set's folder, or its npz file.");
    node.number("val", "The share of the training images kept for validation, unless the data has such a part.")
        .by_default(0.1)
        .range(0, 0.9);
    node.number("test", "The share kept for testing, unless the data has such a part.").by_default(0.2).range(0, 0.9);
    node.integer("split_seed",
                 "Chooses those shares. The run's seed does not, so that reloaded weights are never tested on "
                 "what they were trained on.")
        .by_default(0);
    node.numbers("size", "Rows and columns, or one number for both, to scale the pictures of class folders to.")
        .optional()
        .range(1, 8192);
    node.output("images", weft::f32).about("[image, channel, row, column], integer pixels scaled to [0, 1].");
    node.output("labels", weft::i32).about("[image]: each image's place among the classes.");
    node.output("classes", weft::names_record);
    node.output("splits", weft::splits_record).about("train, val and test.");
    node.constant();
    node.example(R"({"data": {"type": "io.image_dataset", "folder": "stripes.npz"}})");
  }

  explicit ImageDataset(const weft::Parameters& parameters)
      : folder(parameters.text("folder")),
        val(parameters.number("val")),
        test(parameters.number("test")),
        random(parameters.integer("split_seed")) {
    if (!parameters.has("size")) return;
    const std::vector<double> extents = parameters.numbers("size");
    if (extents.empty() || extents.size() > 2 || extents.front() != std::floor(extents.front()) ||
        extents.back() != std::floor(extents.back())) {
      throw weft::ParameterError("size", "\"size\" must be one or two whole numbers");
    }
    size = {static_cast<int>(extents.front()), static_cast<int>(extents.back())};
  }

  void forward(const weft::Call& call, weft::Make images, weft::Make labels, weft::Make classes,
               weft::Make splits) const {
    const auto for_each = [&](std::size_t count, const std::function<void(std::size_t)>& work) {
      call.parallel_for(count, 1 + count / 64, [&](weft::Index begin, weft::Index end) {
        for (weft::Index i = begin; i < end; ++i) work(i);
      });
    };
    const io::DataSet data = io::read_data_set(folder, {size, for_each});

    weft::Shape shape(data.parts[0].images.pixels.shape);
    Samples all_labels, starts;
    std::array<Samples, 3> samples;
    for (const io::Part& part : data.parts) {
      shape[1] = std::max(shape[1], part.images.pixels.shape[1]);
      starts.push_back(all_labels.size());
      for (const std::int32_t label : part.images.labels) {
        samples[static_cast<int>(part.split)].push_back(all_labels.size());
        all_labels.push_back(label);
      }
    }
    shape[0] = std::ssize(all_labels);
    float* pixels = images.tensor(shape, 0).data();
    for_each(data.parts.size(), [&](std::size_t i) {
      copy_pixels(data.parts[i].images.pixels, shape[1], pixels + starts[i] * (shape.size() / shape[0]));
    });
    std::ranges::copy(all_labels, labels.tensor<std::int32_t>({shape[0]}, 0).begin());
    weft::make_texts(classes, "names", data.classes);

    auto& [train_samples, val_samples, test_samples] = samples;
    if (test_samples.empty()) test_samples = carve(train_samples, test, all_labels, random.stream(0));
    if (val_samples.empty()) val_samples = carve(train_samples, val, all_labels, random.stream(1));
    splits.copy_field("train", train_samples);
    splits.copy_field("val", val_samples);
    splits.copy_field("test", test_samples);
  }

  std::string folder;
  double val, test;
  weft::Random random;
  std::optional<std::array<int, 2>> size;
};

}  // namespace

WEFT_NODE(ImageDataset, "io.image_dataset");
