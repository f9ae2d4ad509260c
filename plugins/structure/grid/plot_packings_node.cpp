#include <weft/node.hpp>
#include <weft/support/plot.hpp>

#include "geometry.hpp"

namespace structure {
namespace {

namespace plot = weft::plot;

/// The first layer of the grid: a cell is darker the more patches hold it. One patch is drawn in orange.
plot::Chart packing_chart(const Grid& grid, const std::string& title) {
  const Index rows = grid.size[0], columns = grid.size[1];
  std::vector<double> holders(rows * columns), x, y;
  for (const Index centre : grid.centres) {
    const Cell from = grid.cell(centre);
    for (const Cell& offset : grid.offsets) {
      const Index cell = grid.neighbour(from, offset);
      if (cell >= 0 && cell % grid.size[2] == 0) ++holders[cell / grid.size[2]];
    }
    if (from[2] == 0) x.push_back(static_cast<double>(from[1])), y.push_back(static_cast<double>(from[0]));
  }
  const auto from_middle = [&](Index centre) {
    const Cell cell = grid.cell(centre);
    return std::pair(cell[2], std::abs(2 * cell[0] - rows) + std::abs(2 * cell[1] - columns));
  };
  const Cell middle = grid.cell(std::ranges::min(grid.centres, {}, from_middle));
  const double most = std::max(4.0, std::ranges::max(holders));
  std::vector<plot::Color> colors;
  for (const double count : holders)
    colors.push_back(count == 0 ? plot::white : plot::sequential(0.1 + 0.6 * count / most));
  for (const Cell& offset : grid.offsets) {
    const Index cell = grid.neighbour(middle, offset);
    if (cell >= 0 && offset[2] == 0) colors[cell / grid.size[2]] = plot::orange;
  }
  std::vector<float> pixels;
  for (const auto part : {&plot::Color::red, &plot::Color::green, &plot::Color::blue}) {
    for (const plot::Color& color : colors) pixels.push_back(static_cast<float>(color.*part) / 255);
  }
  plot::Chart chart({.title = title, .width = 250, .height = 260, .equal_aspect = true, .axes = false});
  chart.image(pixels, 3, rows, columns).scatter(x, y, {.color = plot::black, .width = x.size() > 200 ? 1.0 : 2.0});
  return chart;
}

struct PlotPackings {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Draws every named packing of a patch shape: the centres, one patch in orange, and in blue how many patches "
        "hold each cell. Of a volume it shows the first layer.");
    node.choice("shape", {"cuboid", "cylinder", "sphere"}, "The patch's shape.").by_default("cylinder");
    node.integer("radius", "Cells from the centre to the patch's edge.").by_default(4).range(0, 8);
    node.integer("size", "Cells along a side of the grid.").by_default(25).range(1, 48);
    node.text("file", "Also writes the picture to this SVG file.").optional();
    node.writer();
    node.example(R"({"packings": {"type": "structure.plot_packings", "shape": "cylinder", "size": "$n"}})", 9, 33);
  }

  explicit PlotPackings(const weft::Parameters& parameters)
      : patch{parameters.choice<PatchShape>("shape")},
        side(parameters.integer("size")),
        title(weft::text("Packings of a ", parameters.text("shape"), " of radius ", parameters.integer("radius"))),
        file(parameters.text("file")) {
    const Index radius = parameters.integer("radius");
    patch.before = patch.after = {radius, radius, patch.shape == PatchShape::sphere ? radius : 0};
  }

  void forward(const weft::Call& call) const {
    std::vector<plot::Chart> charts;
    for (const char* name : packing_names(patch.shape)) {
      const Grid grid({side, side, patch.shape == PatchShape::sphere ? side : 1}, patch, *named_packing(patch, name));
      charts.push_back(packing_chart(grid, name));
    }
    const std::string picture = plot::grid(charts, 4);
    call.figure(title, picture);
    if (!file.empty()) call.write_file(file, picture);
  }

  Patch patch;
  Index side;
  std::string title, file;
};

}  // namespace

WEFT_NODE(PlotPackings, "structure.plot_packings");

}  // namespace structure
