#include <weft/node.hpp>
#include <weft/records.hpp>

#include "../data_set.hpp"

namespace structure {
namespace {

using weft::Index;

enum class Figure { disc, ring, square, frame, triangle, cross, bar, two_bars, two_dots, crescent };
const std::vector<std::string> figure_names{"disc",  "ring", "square",   "frame",    "triangle",
                                            "cross", "bar",  "two bars", "two dots", "crescent"};

/// About the distance from the figure's outline, negative inside. The figure fills the unit disc.
float outline_distance(Figure figure, float x, float y) {
  const auto disc = [y](float across, float radius) { return std::sqrt(across * across + y * y) - radius; };
  const auto box = [](float u, float v, float wide, float high) {
    return std::max(std::abs(u) - wide, std::abs(v) - high);
  };
  switch (figure) {
    case Figure::disc:
      return disc(x, 0.85F);
    case Figure::ring:
      return std::abs(disc(x, 0.75F)) - 0.18F;
    case Figure::square:
      return box(x, y, 0.72F, 0.72F);
    case Figure::frame:
      return std::abs(box(x, y, 0.62F, 0.62F)) - 0.16F;
    case Figure::triangle:
      return std::max(0.866F * std::abs(x) - 0.5F * y, y) - 0.5F;
    case Figure::cross:
      return std::min(box(x, y, 0.95F, 0.22F), box(x, y, 0.22F, 0.95F));
    case Figure::bar:
      return box(x, y, 0.95F, 0.28F);
    case Figure::two_bars:
      return box(x, std::abs(y) - 0.45F, 0.8F, 0.18F);
    case Figure::two_dots:
      return disc(std::abs(x) - 0.58F, 0.38F);
    case Figure::crescent:
      return std::max(disc(x, 0.9F), -disc(x - 0.5F, 0.75F));
  }
  return 1;
}

/// A bright figure of random place, size, turn and colour on a dark slope, with noise.
void draw(Figure figure, Index channels, Index size, weft::Random random, float* image) {
  const auto between = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
  const auto side = static_cast<float>(size);
  const float radius = side * between(0.25, 0.38), turn = between(0, 2 * std::numbers::pi);
  const float middle_x = between(radius, side - radius), middle_y = between(radius, side - radius);
  const float cosine = std::cos(turn) / radius, sine = std::sin(turn) / radius;
  for (Index channel = 0; channel < channels; ++channel) {
    const float ink = between(0.45, 0.9), top = between(0.1, 0.35), bottom = between(0.1, 0.35);
    for (Index row = 0; row < size; ++row) {
      const float y = static_cast<float>(row) + 0.5F - middle_y;
      const float paper = std::lerp(top, bottom, static_cast<float>(row) / side);
      for (Index column = 0; column < size; ++column) {
        const float x = static_cast<float>(column) + 0.5F - middle_x;
        const float outside = radius * outline_distance(figure, cosine * x + sine * y, cosine * y - sine * x);
        *image++ = paper + (ink - paper) * std::clamp(0.5F - outside, 0.0F, 1.0F) + between(-0.08, 0.08);
      }
    }
  }
}

struct GenerateImages {
  static void declare(weft::Declaration& node) {
    node.summary("A data set of ten kinds of noisy figures, drawn from the run's seed.");
    node.integer("count", "How many images.").by_default(1000).range(1, INT32_MAX);
    node.integer("channels", "1 for grey and 3 for colour.").by_default(1).range(1, 4096);
    node.integer("size", "Pixels along a side.").by_default(28).range(1, 32768);
    node.output("images", weft::f32, {"count", "channels", "size", "size"});
    declare_labelled(node);
    node.constant();
    node.example(R"({"figures": {"type": "structure.generate_images", "count": "$n"}})", 5, 1000);
  }

  explicit GenerateImages(const weft::Parameters& parameters)
      : count(parameters.integer("count")),
        channels(parameters.integer("channels")),
        size(parameters.integer("size")) {}

  void forward(const weft::Call& call, weft::Make images, weft::Make labels, weft::Make splits,
               weft::Make classes) const {
    const std::span<float> pixels = images.tensor({count, channels, size, size}, 0);
    const std::span<std::int32_t> figures = labels.tensor<std::int32_t>({count}, 0);
    call.parallel_for(count, 64, [&](Index begin, Index end) {
      for (Index image = begin; image < end; ++image) {
        weft::Random random = call.random().stream(image);
        figures[image] = static_cast<std::int32_t>(random.below(std::ssize(figure_names)));
        draw(static_cast<Figure>(figures[image]), channels, size, random, &pixels[image * channels * size * size]);
      }
    });
    Splits::at_random(figures, 0.1, 0.2, call.random()).make(splits);
    weft::make_texts(classes, "names", figure_names);
  }

  Index count, channels, size;
};

}  // namespace

WEFT_NODE(GenerateImages, "structure.generate_images");

}  // namespace structure
