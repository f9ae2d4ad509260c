#include <weft/node.hpp>

#include "softmax.hpp"

namespace {

using loss::Lanes;

Lanes sum_of_squares(std::span<const Lanes> chances) {
  Lanes sum{};
  for (const Lanes chance : chances) sum += chance * chance;
  return sum;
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
    if (shapes.extent("classes") == 0) throw weft::InputError(shapes.input(0).description(), ", which has no classes");
    share = 1.0F / static_cast<float>(shapes.extent("batch"));
    shapes.cost(0.3 * static_cast<double>(shapes.input(0).size()));
  }

  void forward(const weft::Call& call, weft::In scores, weft::Out loss) const {
    Lanes sum{};
    loss::Softmax(call.scratch(), scores).for_each_group([&](const loss::Softmax::Group& group) {
      sum += group.in_use(1.0F - sum_of_squares(group.chances));
    });
    loss.scalar() += share * weft::simd::sum(sum);
  }

  void backward(const weft::Call& call, weft::In scores, weft::InGrad d_loss, weft::OutGrad d_scores) const {
    const float scale = 2 * share * d_loss.scalar();
    loss::Softmax(call.scratch(), scores).for_each_group([&](const loss::Softmax::Group& group) {
      const Lanes squares = sum_of_squares(group.chances);
      for (Lanes& chance : group.chances) chance *= scale * (squares - chance);
      group.store<true>(d_scores);
    });
  }

  float share = 0;
};

}  // namespace

WEFT_NODE(Impurity, "loss.impurity");
