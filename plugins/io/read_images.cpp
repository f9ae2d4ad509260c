#include <weft/node.hpp>
#include <weft/support/file.hpp>
#include <weft/support/image.hpp>

namespace {

struct ReadImages {
  static void declare(weft::Declaration& node) {
    node.summary("Reads all images of one PNG, JPEG, npy, IDX or CIFAR-10 file, with integer pixels scaled to [0, 1].");
    node.path("file", "The file; it may be gzipped.");
    node.output("images", weft::f32).about("[image, channel, row, column]; alpha, if any, is the last channel.");
    node.constant();
    node.example(R"({"images": {"type": "io.read_images", "file": "stripes.png"}})");
  }

  explicit ReadImages(const weft::Parameters& parameters) : file(parameters.text("file")) {}

  void forward(weft::Make images) const {
    const weft::Array pixels = weft::parse_images(weft::read_unpacked(file), file).pixels;
    weft::copy_unit_pixels(pixels, images.tensor(weft::Shape(pixels.shape), 0).data());
  }

  std::string file;
};

}  // namespace

WEFT_NODE(ReadImages, "io.read_images");
