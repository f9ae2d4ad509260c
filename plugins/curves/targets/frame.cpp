#include <weft/node.hpp>

#include "targets/target.hpp"

namespace {

struct StoredFrame {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Keeps a target's units, direction and first point with the weights, so that a pipeline that loads them can "
        "export without the target.");
    node.input("outline", curves::outline_record).optional().about("Without it, the frame is the loaded one.");
    node.output("frame", weft::f64, {curves::Frame::numbers});
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"},
                     "target": {"type": "curves.outline", "source": "star", "in": "t"},
                     "frame": {"type": "curves.frame", "in": "target.outline"}})",
                 20);
  }

  static void shapes(weft::Shapes& shapes) { shapes.state("frame", {curves::Frame::numbers}, {}, weft::f64); }

  static void initialize(weft::In outline, weft::State stored) {
    if (outline) stored.array<double>() = outline.field("frame").array<double>();
  }

  static void forward(const weft::Call& call, weft::In outline, weft::State stored, weft::Out frame) {
    // Weights from the fit of another target bring that one's frame.
    initialize(outline, stored);
    frame.array<double>() = stored.array<double>();
    if (!stored.array<double>().isZero(0)) return;
    call.warn("no fit was loaded, so the curve is untrained; pass a fit's weights.safetensors with --weights");
    curves::write_frame({}, frame.data<double>());
  }
};

}  // namespace

WEFT_NODE(StoredFrame, "curves.frame");
