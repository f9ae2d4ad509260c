#include <weft/node.hpp>
#include <weft/support/transpose.hpp>

namespace {

using weft::Index;
namespace simd = weft::simd;
using simd::Lanes;

/// The softmax of as many samples as a vector has lanes. Leaves a vector per class in `chances`, and returns the sum
/// of their squares.
Lanes softmax_squares(const float* scores, Index samples, Index classes, float* chances) {
  simd::transpose(scores, classes, samples, classes, chances, simd::width);
  const auto of_class = [=](Index number) { return simd::load(chances + number * simd::width, samples); };
  Lanes highest = of_class(0), total{}, squares{};
  for (Index number = 1; number < classes; ++number) highest = simd::max(highest, of_class(number));
  for (Index number = 0; number < classes; ++number) {
    const Lanes odds = simd::exp(of_class(number) - highest);
    simd::store(chances + number * simd::width, odds);
    total += odds;
  }
  for (Index number = 0; number < classes; ++number) {
    const Lanes chance = of_class(number) / total;
    simd::store(chances + number * simd::width, chance);
    squares += chance * chance;
  }
  return squares;
}

struct Impurity {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The mean Gini impurity of the softmax, 1 - sum(p^2). It needs no labels: as a small part of a loss it asks "
        "for clear answers on unlabelled samples.");
    node.input("scores", weft::f32, {"batch", "classes"}).about("Logits, before any softmax.");
    node.output("loss", weft::f32, weft::scalar);
    node.independent_along("batch");
    node.example(R"({"scores": {"type": "core.random", "shape": ["$n", 7]},
                     "impurity": {"type": "loss.impurity", "in": "scores"}})");
  }

  void shapes(weft::Shapes& shapes) {
    classes = shapes.extent("classes");
    if (classes == 0) throw weft::InputError(shapes.input(0).description(), ", which has no classes");
    share = 1.0F / static_cast<float>(shapes.extent("batch"));
    shapes.cost(0.3 * static_cast<double>(shapes.input(0).size()));
  }

  void forward(const weft::Call& call, weft::In scores, weft::Out loss) const {
    float* chances = call.scratch().take(classes * simd::width);
    Lanes sum{};
    simd::for_each(scores.extent(0), [&](Index first, Index samples) {
      sum += softmax_squares(scores.row(first).data(), samples, classes, chances);
    });
    loss.scalar() += share * (static_cast<float>(scores.extent(0)) - simd::sum(sum));
  }

  void backward(const weft::Call& call, weft::In scores, weft::InGrad d_loss, weft::OutGrad d_scores) const {
    float* chances = call.scratch().take(classes * simd::width);
    const float scale = 2 * share * d_loss.scalar();
    simd::for_each(scores.extent(0), [&](Index first, Index samples) {
      const Lanes squares = softmax_squares(scores.row(first).data(), samples, classes, chances);
      for (float* slope = chances; slope < chances + classes * simd::width; slope += simd::width) {
        simd::store(slope, scale * simd::load(slope) * (squares - simd::load(slope)));
      }
      simd::transpose<true>(chances, simd::width, classes, samples, d_scores.row(first).data(), classes);
    });
  }

  Index classes = 0;
  float share = 0;
};

}  // namespace

WEFT_NODE(Impurity, "loss.impurity");
