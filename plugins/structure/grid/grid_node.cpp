#include <weft/node.hpp>
#include <weft/support/transpose.hpp>

#include "matrix.hpp"
#include "padding.hpp"
#include "pooling.hpp"
#include "settings.hpp"

namespace structure {
namespace {

enum class Mode { padding, aggregation, mean, max };

/// One factor per cell becomes one per element, so that scaling is a plain product.
weft::Column<> for_all_channels(const std::vector<float>& factors, Index channels, bool planar) {
  const Index count = std::ssize(factors);
  weft::Column<> all(count * channels);
  for (Index channel = 0; channel < channels; ++channel) {
    for (Index at = 0; at < count; ++at) all[planar ? channel * count + at : at * channels + channel] = factors[at];
  }
  return all;
}

/// Multiplies each image by the factors. `to` may be `from`.
float* scale(const float* from, const weft::Column<>& factors, Index images, float* to) {
  for (Index at = 0; at < images * factors.size(); at += factors.size()) {
    Eigen::Map<weft::Column<>>(to + at, factors.size()) =
        factors * Eigen::Map<const weft::Column<>>(from + at, factors.size());
  }
  return to;
}

struct GridNode {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Grid interdependence: takes a patch around each centre of an image or volume. Followed by core.linear, "
        "padding is a convolution with a patch of any shape.");
    node.input("x", weft::f32).about("[image, channel, row, column], with a last axis of depth for volumes.");
    node.choice(
            "mode", {"padding", "aggregation", "mean", "max"},
            "padding lists each patch's cells, with 0 outside the grid. The others give their sum, mean or maximum.")
        .by_default("padding");
    GridSettings::declare(node);
    node.choice("channels", {"first", "last"}, "Where x has its channels. Readers put them first, and layers last.")
        .by_default("first");
    node.numbers("size", "The grid's rows, columns and depth, if x is a matrix.").optional().range(1, INT32_MAX);
    node.flag("list_centres", "Gives the centres one axis, even where they form a rectangle.").by_default(false);
    node.output("y", "f32|structure.patches").about("[image, centre..., channel], and [offset] in padding mode.");
    declare_interdependence(node, "attributes");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3, 9, 12]},
                     "sums": {"type": "structure.grid", "in": "x", "shape": "cylinder", "radius": 2, "mode": "aggregation"}})",
                 2, 2000);
  }

  explicit GridNode(const weft::Parameters& parameters)
      : settings(parameters),
        mode(parameters.choice<Mode>("mode")),
        planar(parameters.text("channels") == "first"),
        on_instances(parameters.choice<Along>("along") == Along::instances),
        normalization(parameters.choice<Normalization>("normalization")) {
    if (mode >= Mode::mean && normalization != Normalization::none) {
      throw weft::ParameterError("normalization", "applies to the modes padding and aggregation only");
    }
    if (mode == Mode::max && parameters.flag("matrix")) {
      throw weft::ParameterError("matrix", "a maximum is not linear, so it has no matrix");
    }
    if (mode == Mode::mean) normalization = Normalization::column;
  }

  bool gives_view() const { return mode == Mode::padding && !on_instances; }

  const char* output_type(int port) const {
    return port == 1 ? weft::SparseRows::record : gives_view() ? weft::PatchView::record : "f32";
  }

  /// Builds the grid and counts the channels. Returns how many axes the grid has.
  int read_layout(const weft::Shapes& shapes) {
    const weft::In x = shapes.input(0);
    std::vector<Index> size;
    if (shapes.has("size")) {
      if (x.rank() != 2) throw weft::ParameterError("size", "is for a matrix, but ", x.description());
      size = whole_numbers(shapes, "size", 3);
    } else if (x.rank() >= 3 && x.rank() <= 5 && !on_instances) {
      for (int axis = 2; axis < x.rank(); ++axis) size.push_back(x.extent(planar ? axis : axis - 1));
    } else {
      throw weft::InputError(x.description(), " but must be ",
                             on_instances ? "" : "[image, channel, row, column], a volume, or ",
                             "a matrix whose grid \"size\" gives");
    }
    const auto axes = static_cast<int>(size.size());
    size.resize(3, 1);
    grid.emplace(settings.on({size[0], size[1], size[2]}));
    inputs = on_instances ? x.extent(0) : x.product(1, x.rank());
    if (inputs == 0 || inputs % grid->cells() != 0) {
      throw weft::InputError(x.description(), ", and ", inputs, " is no multiple of the grid's ", grid->cells(),
                             " cells");
    }
    channels = inputs / grid->cells();
    return axes;
  }

  void shapes(weft::Shapes& shapes) {
    const int axes = read_layout(shapes);
    const Index images = shapes.input(0).extent(on_instances ? 1 : 0);
    weft::Shape extents{std::ssize(grid->centres)};
    if (grid->lattice && !shapes.flag("list_centres")) extents = weft::Shape(std::span(*grid->lattice).first(axes));
    extents.push_back(channels);
    if (mode == Mode::padding) {
      extents.push_back(std::ssize(grid->offsets));
      bordered.emplace(*grid, channels, planar);
      shapes.cost(0.1 * static_cast<double>(images * bordered->size()));
    } else {
      pooling.emplace(*grid, channels, planar, mode == Mode::max);
      shapes.cost(pooling->nanoseconds_per_image() * static_cast<double>(images));
    }
    outputs = extents.size();
    if (!on_instances) shapes.split(0, 0);
    if (gives_view()) {
      weft::PatchView::declare(shapes, 0, images, bordered->size(), bordered->centres(*grid), bordered->taps(),
                               extents);
    } else if (on_instances) {
      shapes.output(0, weft::f32, {outputs, images}, 0);
      if (bordered) centres = bordered->centres(*grid), unfolding = Unfolding(bordered->taps());
    } else {
      weft::Shape shape{images};
      for (const Index extent : extents) shape.push_back(extent);
      shapes.output(0, weft::f32, shape, 0);
    }
    const GridFactors factors(*grid, mode == Mode::padding, normalization);
    input_factors = for_all_channels(factors.cells, channels, planar);
    output_factors = for_all_channels(factors.centres, channels, false);
    declare_matrix(shapes, [&] { return grid_matrix(*grid, mode == Mode::padding, factors); });
  }

  /// x A for images in rows. In padding mode `y` holds bordered cells if the result is a view.
  void apply(const weft::Call& call, Index images, const float* x, float* y) const {
    if (input_factors.size() > 0) x = scale(x, input_factors, images, call.scratch().take(images * inputs));
    if (pooling) {
      pooling->forward(call, images, x, y);
      scale(y, output_factors, images, y);
      return;
    }
    float* cells = gives_view() ? y : call.scratch().take(images * bordered->size());
    bordered->fill(images, x, cells);
    for (Index image = 0; !gives_view() && image < images; ++image) {
      unfolding.forward(cells + image * bordered->size(), centres, y + image * outputs);
    }
  }

  void add_gradient(const weft::Call& call, Index images, const float* x, const float* y, const float* d_y,
                    float* d_x) const {
    float* unscaled = input_factors.size() > 0 ? zeros(call, images * inputs) : d_x;
    if (output_factors.size() > 0) d_y = scale(d_y, output_factors, images, call.scratch().take(images * outputs));
    if (pooling) {
      pooling->backward(call, images, x, y, d_y, unscaled);
    } else if (gives_view()) {
      bordered->add_gradient(images, d_y, unscaled);
    } else {
      float* d_cells = zeros(call, images * bordered->size());
      for (Index image = 0; image < images; ++image) {
        unfolding.backward(d_y + image * outputs, centres, d_cells + image * bordered->size());
      }
      bordered->add_gradient(images, d_cells, unscaled);
    }
    if (unscaled == d_x) return;
    scale(unscaled, input_factors, images, unscaled);
    std::transform(d_x, d_x + images * inputs, unscaled, d_x, std::plus());
  }

  static float* zeros(const weft::Call& call, Index count) {
    float* values = call.scratch().take(count);
    std::fill_n(values, count, 0.0F);
    return values;
  }

  static const float* transposed(const weft::Call& call, weft::ConstView matrix) {
    float* values = call.scratch().take(matrix.size());
    weft::simd::transpose(matrix.data(), matrix.extent(1), matrix.extent(0), matrix.extent(1), values,
                          matrix.extent(0));
    return values;
  }

  template <bool writable>
  weft::View<writable> numbers(weft::View<writable> y) const {
    return gives_view() ? y.field(weft::PatchView::cells_field) : y;
  }

  void forward(const weft::Call& call, weft::In x, weft::Out y) const {
    if (!on_instances) return apply(call, x.extent(0), x.data(), numbers(y).data());
    const Index images = x.extent(1);
    float* rows = call.scratch().take(y.size());
    apply(call, images, transposed(call, x), rows);
    weft::simd::transpose(rows, outputs, images, outputs, y.data(), images);
  }

  void backward(const weft::Call& call, weft::In x, weft::Result y, weft::InGrad d_y, weft::OutGrad d_x) const {
    if (!d_y || !d_x) return;
    if (!on_instances) {
      return add_gradient(call, x.extent(0), x.data(), numbers(y).data(), numbers(d_y).data(), d_x.data());
    }
    const Index images = x.extent(1);
    float* d_rows = zeros(call, x.size());
    add_gradient(call, images, transposed(call, x), transposed(call, y), transposed(call, d_y), d_rows);
    weft::simd::transpose<true>(d_rows, inputs, images, inputs, d_x.data(), images);
  }

  GridSettings settings;
  Mode mode;
  bool planar, on_instances;
  Normalization normalization;
  /// Floats per image, in and out.
  Index channels = 0, inputs = 0, outputs = 0;
  std::optional<Grid> grid;
  std::optional<Pooling> pooling;
  std::optional<Bordered> bordered;
  weft::Column<> input_factors, output_factors;
  /// For padding along instances, which no view can stand for.
  std::vector<std::int32_t> centres;
  Unfolding unfolding;
};

}  // namespace

WEFT_NODE(GridNode, "structure.grid");

}  // namespace structure
