#include "figure.hpp"

namespace {

/// Pixels from 0 to 1 keep their true colours; any others are stretched to that range.
std::vector<float> displayable(std::span<const float> pixels) {
  float low = 0, high = 1;
  for (const float pixel : pixels) {
    if (!std::isfinite(pixel)) continue;
    low = std::min(low, pixel);
    high = std::max(high, pixel);
  }
  std::vector<float> unit(pixels.size());
  std::ranges::transform(pixels, unit.begin(), [&](float pixel) { return (pixel - low) / (high - low); });
  return unit;
}

struct Images {
  static void declare(weft::Declaration& node) {
    node.summary("Shows the first images of each input in a row. Values outside [0, 1] are scaled into it.");
    node.input("images", weft::f32)
        .variadic()
        .about("Each is [image, channel, row, column]. Of more than 4 channels the first is shown.");
    node.integer("count", "How many images of each input to show.").by_default(6).range(1, 64);
    plots::Figure::declare(node, "Images");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3, 8, 8]},
                     "plot": {"type": "plot.images", "in": {"noise": "x"}}})");
  }

  explicit Images(const weft::Parameters& parameters) : figure(parameters), count(parameters.integer("count")) {}

  void shapes(weft::Shapes& shapes) {
    for (weft::Index i = 0; i < shapes.input_count(); ++i) {
      const weft::In images = shapes.input(i);
      if (images.rank() != 4 || images.size() == 0)
        throw weft::InputError(images.description(), " but must be [image, channel, row, column]");
      count = std::min(count, images.extent(0));
    }
  }

  void forward(const weft::Call& call) const {
    const weft::Index columns =
        count == 1 ? std::min<weft::Index>(call.input_count(), 4) : std::min<weft::Index>(count, 8);
    const int side = std::clamp(static_cast<int>(1100 / columns), 135, count == 1 ? 400 : 180);
    std::vector<weft::plot::Chart> charts;
    for (weft::Index i = 0; i < call.input_count(); ++i) {
      const auto images = call.get<weft::In>(i);
      const weft::Index channels = images.extent(1) <= 4 ? images.extent(1) : 1, rows = images.extent(2),
                        width = images.extent(3);
      for (weft::Index image = 0; image < count; ++image) {
        const std::string title = count == 1 ? std::string(images.name()) : weft::text(images.name(), " ", image);
        const auto pixels = images.span().subspan(image * images.product(1, 4), channels * rows * width);
        charts.emplace_back(weft::plot::ChartOptions{.title = title, .width = side, .height = side + 20})
            .image(displayable(pixels), channels, rows, width);
      }
    }
    figure.publish(call, weft::plot::grid(charts, columns));
  }

  plots::Figure figure;
  weft::Index count;
};

}  // namespace

WEFT_NODE(Images, "plot.images");
