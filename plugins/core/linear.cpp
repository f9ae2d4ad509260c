#include <weft/node.hpp>
#include <weft/support/patch_view.hpp>

#include <numeric>

#include "pooled_gradient.hpp"
#include "product.hpp"
#include "rows.hpp"
#include "sparse_product.hpp"

namespace {

using weft::Index;

enum class Source { dense, patches, sparse };

struct Linear {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A trained linear map, y = x W + b, on the last axis of a tensor, on the rows of a sparse matrix, or on each "
        "patch of a grid, which makes it a convolution. Patches are read in place.");
    node.input("x", "f32|core.sparse|structure.patches");
    node.integer("outputs", "The length of the result's last axis.").optional().range(1, INT32_MAX);
    node.input("like", "f32|core.names").optional().about("Sets `outputs` to this last axis, or this count of names.");
    node.flag("bias", "Adds the trained row b.").by_default(true);
    node.flag("flatten", "Maps all of a sample at once: every axis after the first.").by_default(false);
    node.output("y", weft::f32);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 48]},
                     "layer": {"type": "core.linear", "in": "x", "outputs": 32}})");
  }

  void shapes(weft::Shapes& shapes) {
    const weft::In x = shapes.input(0);
    outputs = output_count(shapes);
    if (x.is_record()) {
      source = std::string_view(x.value().record) == weft::SparseRows::record ? Source::sparse : Source::patches;
    }
    const Index rows = source == Source::dense     ? plan_dense(shapes)
                       : source == Source::patches ? plan_patches(shapes)
                                                   : plan_sparse(shapes);
    if (inputs == 0) throw weft::InputError(x.description(), ", which has no features");
    // Only its shape is used, but taken whole it would keep the engine from fusing this node with its neighbours.
    const weft::In like = shapes.input(1);
    if (like.item_axis() >= 0 && like.extent(like.item_axis()) == shapes.plan().items)
      shapes.split(1, like.item_axis());
    shapes.weight("W", {inputs, outputs}, weft::Init::glorot());
    if (shapes.flag("bias")) shapes.weight("b", {outputs});
    if (source == Source::sparse) return;
    // Each shard passes over all of W and has a gradient of it, which for a large W only many rows repay.
    if (inputs * outputs > (1 << 17) && rows < 4096) shapes.needs_all();
    if (inputs * outputs > (1 << 16)) shapes.grain(1 + 95 * shapes.plan().items / std::max<Index>(rows, 1));
    shapes.cost(static_cast<double>(rows) * core::row_nanoseconds(inputs, outputs));
  }

  static Index output_count(const weft::Shapes& shapes) {
    const weft::In like = shapes.input(1);
    if (shapes.has("outputs") == static_cast<bool>(like)) {
      throw weft::InputError("give either the parameter \"outputs\" or the input \"like\"");
    }
    if (!like) return shapes.integer("outputs");
    if (like.is_record()) return like.field("names_ends").size();
    return like.rank() > 0 ? like.extent(-1) : 1;
  }

  Index plan_dense(weft::Shapes& shapes) {
    const weft::In x = shapes.input(0);
    const bool flatten = shapes.flag("flatten") && x.rank() > 2;
    if (flatten) shapes.split(0, 0);
    const int item_axis = flatten ? 0 : core::split_rows(shapes);
    weft::Shape shape = flatten ? weft::Shape{x.extent(0), x.product(1, x.rank())} : x.shape();
    inputs = std::exchange(shape[-1], outputs);
    shapes.output(0, weft::f32, shape, item_axis);
    runs = {{0, static_cast<std::int32_t>(inputs), 0}};
    row_stride = inputs;

    return shape.size() / outputs;
  }

  Index plan_patches(weft::Shapes& shapes) {
    const weft::PatchView view(shapes.input(0));
    shapes.split(0);
    weft::Shape shape = view.shape(2);
    std::vector<std::int32_t> listed(view.taps.begin(), view.taps.end());
    per_centre = !shapes.flag("flatten");
    if (!per_centre) {
      if (view.centres.size() * view.taps.size() > INT32_MAX / 8) {
        throw weft::ParameterError("flatten", "the patches are ", view.shape(), ": too many inputs for one map");
      }
      shape = {shape[0]};
      listed.clear();
      for (const std::int32_t centre : view.centres) {
        for (const std::int32_t tap : view.taps) listed.push_back(centre + tap);
      }
    }
    inputs = std::ssize(listed);
    weight_rows.resize(inputs);
    std::iota(weight_rows.begin(), weight_rows.end(), 0);
    std::ranges::stable_sort(weight_rows, {}, [&](std::int32_t tap) { return listed[tap]; });
    for (const std::int32_t tap : weight_rows) taps.push_back(listed[tap]);
    if (inputs * outputs > INT32_MAX) throw weft::InputError("W would be too large: ", weft::Shape{inputs, outputs});
    for (std::int32_t& row : weight_rows) row *= static_cast<std::int32_t>(outputs);
    runs = weft::tap_runs(taps);
    if (per_centre) tap_vectors = {weft::tap_runs(taps, weft::simd::width), weight_rows, outputs};
    row_stride = view.cells.extent(1);
    shape.push_back(outputs);
    shapes.output(0, weft::f32, shape, 0);
    return shape.size() / outputs;
  }

  Index plan_sparse(weft::Shapes& shapes) {
    const auto x = weft::SparseRows::of(shapes.input(0));
    const Index entries = std::max<Index>(1, std::ssize(x.columns));
    inputs = x.width;
    shapes.plan().items = x.rows();
    shapes.output(0, weft::f32, {x.rows(), outputs}, 0);
    shapes.cost(3 * core::row_nanoseconds(entries, outputs));
    // Every shard has a gradient of W to itself, so it should touch each row of W several times.
    shapes.grain(std::max<Index>(1, 12 * inputs * x.rows() / entries));
    return x.rows();
  }

  void forward(const weft::Call& call, weft::In x, weft::Weight matrix, weft::Weight bias, weft::Out y) const {
    const Index rows = y.size() / outputs;
    const float* start = bias ? bias.data() : zeros(call);
    if (source == Source::sparse) {
      core::multiply_sparse(weft::SparseRows::of(x), call.first_item(), rows, matrix.data(), outputs, start, y.data());
      return;
    }
    core::Product{.rows = rows,
                  .inner = inputs,
                  .columns = outputs,
                  .left = cells(x).data(),
                  .left_rows = row_places(x),
                  .left_inner = {1, taps},
                  .right = matrix.data(),
                  .right_lines = {outputs, weight_rows},
                  .start = start,
                  .result = y.data(),
                  .result_rows = {outputs}}
        .compute(call);
  }

  void backward(const weft::Call& call, weft::In x, weft::Weight matrix, weft::InGrad d_y, weft::OutGrad d_x,
                weft::WeightGrad d_matrix, weft::WeightGrad d_bias) const {
    const Index rows = d_y.size() / outputs;
    if (d_bias) core::add_rows(d_y.data(), rows, outputs, d_bias.data());
    if (source == Source::sparse) {
      if (!d_matrix) return;
      core::multiply_sparse_transposed(weft::SparseRows::of(x), call.first_item(), rows, d_y.data(), outputs,
                                       d_matrix.data());
      return;
    }
    float* d_cells = d_x && cells(d_x) ? cells(d_x).data() : nullptr;
    if (per_centre && core::add_pooled_gradient(call, tap_vectors, weft::PatchView(x), matrix.data(), d_y.data(),
                                                d_matrix ? d_matrix.data() : nullptr, d_cells)) {
      return;
    }
    if (d_matrix) {
      core::Product{.rows = inputs,
                    .inner = rows,
                    .columns = outputs,
                    .left = cells(x).data(),
                    .left_rows = {1, taps},
                    .left_inner = row_places(x),
                    .right = d_y.data(),
                    .right_lines = {outputs},
                    .result = d_matrix.data(),
                    .result_rows = {outputs, weight_rows}}
          .compute(call);
    }
    if (d_cells == nullptr) return;
    for (const weft::TapRun run : runs) {
      const auto run_rows = std::span(weight_rows).subspan(run.first, weight_rows.empty() ? 0 : run.count);
      core::Product{.rows = rows,
                    .inner = outputs,
                    .columns = run.count,
                    .left = d_y.data(),
                    .left_rows = {outputs},
                    .right = matrix.data(),
                    .right_lines = {outputs, run_rows},
                    .right_transposed = true,
                    .result = d_cells + run.cell,
                    .result_rows = row_places(x),
                    .overlapping = per_centre}
          .compute(call);
    }
  }

  const float* zeros(const weft::Call& call) const {
    float* row = call.scratch().take(outputs);
    std::fill_n(row, outputs, 0.0F);
    return row;
  }

  template <bool writable>
  weft::View<writable> cells(weft::View<writable> x) const {
    return source == Source::patches ? x.field(weft::PatchView::cells_field) : x;
  }
  core::Places row_places(weft::In x) const {
    return {row_stride, per_centre ? weft::PatchView(x).centres : std::span<const std::int32_t>()};
  }

  Source source = Source::dense;
  Index inputs = 0, outputs = 0, row_stride = 0;
  bool per_centre = false;
  /// A patch's taps in the order of memory, and where the row of W for each begins. Empty for a dense input.
  std::vector<std::int32_t> taps, weight_rows;
  std::vector<weft::TapRun> runs;
  core::TapVectors tap_vectors;
};

}  // namespace

WEFT_NODE(Linear, "core.linear");
