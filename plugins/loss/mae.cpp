#include <weft/lanes.hpp>
#include <weft/node.hpp>

namespace {

struct MeanAbsoluteError {
  static void declare(weft::Declaration& node) {
    node.summary("The mean over all elements of the absolute difference. The shapes must be equal.");
    node.input("prediction", weft::f32);
    node.input("target", weft::f32);
    node.output("loss", weft::f32, weft::scalar);
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.mae", "in": {"prediction": "a", "target": "b"}}})");
  }

  void shapes(weft::Shapes& shapes) {
    shapes.split_elementwise();
    share = 1.0F / static_cast<float>(shapes.input(0).size());
  }

  void forward(weft::In prediction, weft::In target, weft::Out loss) const {
    loss.scalar() += share * (prediction.array() - target.array()).abs().sum();
  }

  void backward(weft::In prediction, weft::In target, weft::InGrad d_loss, weft::OutGrad d_prediction,
                weft::OutGrad d_target) const {
    namespace simd = weft::simd;
    const auto add_slopes = [x = prediction.data(), y = target.data()](weft::OutGrad to, float slope) {
      simd::for_each(to.size(), [=, sums = to.data()](weft::Index at, auto count) {
        const simd::Lanes error = simd::load(x + at, count) - simd::load(y + at, count);
        simd::add_to(sums + at,
                     error > 0.0F   ? simd::broadcast(slope)
                     : error < 0.0F ? simd::broadcast(-slope)
                                    : error,
                     count);
      });
    };
    if (d_prediction) add_slopes(d_prediction, share * d_loss.scalar());
    if (d_target) add_slopes(d_target, -share * d_loss.scalar());
  }

  float share = 0;
};

}  // namespace

WEFT_NODE(MeanAbsoluteError, "loss.mae");
