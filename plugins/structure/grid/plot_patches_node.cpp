#include <weft/node.hpp>
#include <weft/support/plot.hpp>

#include "padding.hpp"
#include "pooling.hpp"
#include "settings.hpp"

namespace structure {
namespace {

/// Planar pixels.
struct Picture {
  Picture(Index planes, Index down, Index across)
      : channels(planes), rows(down), columns(across), pixels(weft::Column<>::Zero(planes * down * across)) {}

  float& at(Index channel, Index row, Index column) { return pixels[(channel * rows + row) * columns + column]; }

  /// One minimum and one maximum for all channels keep the hues.
  void stretch() {
    const float lowest = pixels.minCoeff(), highest = pixels.maxCoeff();
    pixels = highest > lowest ? ((pixels - lowest) / (highest - lowest)).eval() : pixels.min(1).max(0).eval();
  }

  weft::plot::Chart chart(std::string title) const {
    weft::plot::Chart result(
        {.title = std::move(title), .width = 360, .height = 380, .equal_aspect = true, .axes = false});
    result.image(pixels, channels, rows, columns);
    return result;
  }

  Index channels, rows, columns;
  weft::Column<> pixels;
};

/// The most pixels along a side of the mosaic. Of a larger one the middle is shown.
constexpr Index mosaic_side = 320;

/// Each centre's patch as a tile, on black; and whether that shows all centres.
std::pair<Picture, bool> mosaic(const Picture& image, const Grid& grid, const Packing& packing) {
  Cell tile{}, first{}, count{};
  bool whole = true;
  for (int axis = 0; axis < 2; ++axis) {
    tile[axis] = grid.patch.before[axis] + 1 + grid.patch.after[axis];
    const Index all = (grid.size[axis] + packing.distances[axis] - 1) / packing.distances[axis];
    count[axis] = std::clamp<Index>(mosaic_side / tile[axis], 1, all);
    first[axis] = (all - count[axis]) / 2;
    whole = whole && count[axis] == all;
  }
  Picture tiles(image.channels, count[0] * tile[0], count[1] * tile[1]);
  const Bordered bordered(grid, image.channels, true);
  std::vector<float> cells(bordered.size()), patch(bordered.taps().size());
  bordered.fill(1, image.pixels.data(), cells.data());
  const std::vector<std::int32_t> centres = bordered.centres(grid);
  const Unfolding unfolding(bordered.taps());
  for (std::size_t centre = 0; centre < centres.size(); ++centre) {
    const Cell cell = grid.cell(grid.centres[centre]);
    const Index top = cell[0] * tile[0] / packing.distances[0] - first[0] * tile[0] + grid.patch.before[0];
    const Index left = cell[1] * tile[1] / packing.distances[1] - first[1] * tile[1] + grid.patch.before[1];
    if (top < 0 || left < 0 || top >= tiles.rows || left >= tiles.columns) continue;
    unfolding.forward(cells.data(), std::span(centres).subspan(centre, 1), patch.data());
    for (Index tap = 0; tap < std::ssize(patch); ++tap) {
      const Cell& offset = grid.offsets[tap % grid.offsets.size()];
      const Index row = top + offset[0], column = left + offset[1];
      if (offset[2] != 0 || row < 0 || column < 0 || row >= tiles.rows || column >= tiles.columns) continue;
      tiles.at(tap / std::ssize(grid.offsets), row, column) = patch[tap];
    }
  }
  return {tiles, whole};
}

/// Each patch's sum, over the cells from its centre up to the next ones.
Picture aggregate(const weft::Call& call, const Picture& image, const Grid& grid, const Packing& packing) {
  std::vector<float> sums(grid.centres.size() * image.channels);
  Pooling(grid, image.channels, true, false).forward(call, 1, image.pixels.data(), sums.data());
  Picture picture(image.channels, image.rows, image.columns);
  picture.pixels = *std::ranges::min_element(sums);
  for (Index centre = 0; centre < std::ssize(grid.centres); ++centre) {
    const Cell cell = grid.cell(grid.centres[centre]);
    for (Index row = cell[0]; row < std::min(image.rows, cell[0] + packing.distances[0]); ++row) {
      for (Index column = cell[1]; column < std::min(image.columns, cell[1] + packing.distances[1]); ++column) {
        for (Index channel = 0; channel < image.channels; ++channel) {
          picture.at(channel, row, column) = sums[centre * image.channels + channel];
        }
      }
    }
  }
  picture.stretch();
  return picture;
}

struct PlotPatches {
  static void declare(weft::Declaration& node) {
    node.summary("Shows the first images beside the mosaic of their patches and their aggregate.");
    node.input("images", weft::f32, {"images", "channels", "rows", "columns"})
        .about("Shown in colour from the first three channels, or else in grey from the first.");
    GridSettings::declare(node);
    node.integer("count", "How many images to show.").by_default(2).range(1, 16);
    node.writer();
    node.example(R"({"x": {"type": "structure.generate_images", "count": "$n", "channels": 3, "size": 32},
                     "plot": {"type": "structure.plot_patches", "in": "x", "shape": "cylinder", "radius": 4}})",
                 2, 100);
  }

  explicit PlotPatches(const weft::Parameters& parameters) : settings(parameters), count(parameters.integer("count")) {}

  void forward(const weft::Call& call, weft::In images) const {
    const Grid grid = settings.on({images.extent(2), images.extent(3), 1});
    if (images.extent(1) == 0) throw weft::InputError(images.description(), ", which has no channels");
    for (Index number = 0; number < std::min(count, images.extent(0)); ++number) {
      Picture image(images.extent(1) >= 3 ? 3 : 1, images.extent(2), images.extent(3));
      image.pixels = images.row(number).head(image.pixels.size());
      if (image.pixels.minCoeff() < 0 || image.pixels.maxCoeff() > 1) image.stretch();
      const auto [tiles, whole] = mosaic(image, grid, settings.packing);
      const std::vector<weft::plot::Chart> charts{
          image.chart(weft::text(image.rows, " x ", image.columns, " pixels")),
          tiles.chart(
              weft::text(grid.centres.size(), " patches of ", grid.offsets.size(), " cells", whole ? "" : " (middle)")),
          aggregate(call, image, grid, settings.packing).chart("Aggregate")};
      call.figure(weft::text("Image ", number), weft::plot::grid(charts, 3));
    }
  }

  GridSettings settings;
  Index count;
};

}  // namespace

WEFT_NODE(PlotPatches, "structure.plot_patches");

}  // namespace structure
