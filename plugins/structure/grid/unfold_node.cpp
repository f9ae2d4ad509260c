#include <weft/node.hpp>
#include <weft/support/blocks.hpp>

#include "padding.hpp"

namespace structure {
namespace {

struct Unfold {
  static void declare(weft::Declaration& node) {
    node.summary("A grid's patches written out. The engine inserts this wherever a node needs them as a tensor.");
    node.input("patches", weft::PatchView::record);
    node.output("padded", weft::f32).about("[image, centre..., channel, offset]");
    node.converts(weft::PatchView::record);
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3, 8, 8]},
                     "patches": {"type": "structure.grid", "in": "x", "shape": "cylinder", "radius": 2},
                     "padded": {"type": "structure.unfold", "in": "patches"}})",
                 2, 2000);
  }

  void shapes(weft::Shapes& shapes) {
    const weft::PatchView view(shapes.input(0));
    unfolding = Unfolding(view.taps);
    constexpr Index cache_floats = 16 << 20;
    outgrows_cache = view.shape().size() > cache_floats;
    shapes.split(0);
    shapes.output(0, weft::f32, view.shape(), 0);
    shapes.cost(unfolding.nanoseconds_per_centre() * static_cast<double>(view.shape(2).size()));
  }

  void forward(const weft::Call& call, weft::In patches, weft::Out padded) const {
    const weft::PatchView view(patches);
    for (Index image = 0; image < view.cells.extent(0); ++image) {
      const auto some_centres = [&](Index begin, Index end, weft::Scratch scratch) {
        const float* cells = view.cells.row(image).data();
        const auto centres = view.centres.subspan(begin, end - begin);
        float* to = padded.row(image).data() + begin * std::ssize(view.taps);
        outgrows_cache ? unfolding.stream(cells, centres, to, scratch) : unfolding.forward(cells, centres, to);
      };
      weft::spread(call, std::ssize(view.centres), unfolding.nanoseconds_per_centre(), some_centres);
    }
  }

  void backward(weft::In patches, weft::InGrad d_padded, weft::OutGrad d_patches) const {
    const weft::PatchView view(patches);
    const weft::MutableView d_cells = d_patches.field(weft::PatchView::cells_field);
    for (Index image = 0; d_cells && image < view.cells.extent(0); ++image) {
      unfolding.backward(d_padded.row(image).data(), view.centres, d_cells.row(image).data());
    }
  }

  Unfolding unfolding;
  bool outgrows_cache = false;
};

}  // namespace

WEFT_NODE(Unfold, "structure.unfold");

}  // namespace structure
