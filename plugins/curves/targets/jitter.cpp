#include <weft/node.hpp>

namespace {

using weft::Index;

struct Jitter {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Evenly spaced parameters from 0 to 1, of which each training step moves a share part of the way to the next. "
        "A network that is trained on fixed parameters is free to stray between them.");
    node.integer("count", "How many parameters.").at_least(2);
    node.number("moving", "The share that moves.").by_default(0.5).range(0, 1);
    node.output("t", weft::f32, {"count"});
    node.needs_all_of("count");
    node.varying();
    node.example(R"({"t": {"type": "curves.jitter", "count": "$n"}})");
  }

  /// Each step reads the moves from another place on.
  static constexpr Index places = 4096;

  void shapes(weft::Shapes& shapes) {
    const Index count = shapes.extent("count");
    even = weft::Column<double>::LinSpaced(count, 0, 1).cast<float>();
    moves.setZero(count + places);
    weft::Random random = shapes.random();
    const double share = shapes.training() ? shapes.number("moving") : 0;
    for (float& move : moves) {
      if (random.uniform() < share) move = static_cast<float>(random.uniform() / static_cast<double>(count - 1));
    }
  }

  void forward(const weft::Call& call, weft::Out t) const {
    t.array() = (even + moves.segment(call.step_random().below(places), even.size())).min(1);
  }

  weft::Column<float> even, moves;
};

}  // namespace

WEFT_NODE(Jitter, "curves.jitter");
