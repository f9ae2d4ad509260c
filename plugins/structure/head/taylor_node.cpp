#include <weft/lanes.hpp>
#include <weft/node.hpp>

namespace structure {
namespace {

using weft::Index;
namespace simd = weft::simd;

struct Taylor {
  static void declare(weft::Declaration& node) {
    node.summary("The Taylor expansion of each sample: x, then all products of two of its elements, and so on.");
    node.input("x", weft::f32, {"items", "..."});
    node.integer("degree", "The highest Kronecker power. There is no constant term.").by_default(2).range(1, 32);
    node.output("y", weft::f32).about("[items, m + m^2 + ... + m^degree] for m elements a sample.");
    node.independent_along("items");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 6]},
                     "expanded": {"type": "structure.taylor", "in": "x", "degree": 3}})");
  }

  void shapes(weft::Shapes& shapes) {
    const weft::In x = shapes.input(0);
    inputs = x.product(1, x.rank());
    double total = 0;
    for (Index power = 1; power <= shapes.integer("degree"); ++power) total += std::pow(inputs, power);
    if (total > INT32_MAX) {
      throw weft::ParameterError("degree", inputs, " elements would expand to ", total, "; the limit is ", INT32_MAX);
    }
    outputs = std::lround(total);
    shapes.output(0, weft::f32, {x.extent(0), outputs}, 0);
  }

  // The terms form a tree in breadth-first order: term t times x gives the terms from (t + 1) m on.

  void forward(weft::In x, weft::Out y) const {
    for (Index item = 0; item < x.extent(0); ++item) {
      const float* row = x.row(item).data();
      float* terms = y.row(item).data();
      std::copy_n(row, inputs, terms);
      for (Index term = 0, children = inputs; children < outputs; ++term, children += inputs) {
        simd::for_each(inputs, [=, factor = terms[term]](Index at, auto count) {
          simd::store(terms + children + at, factor * simd::load(row + at, count), count);
        });
      }
    }
  }

  void backward(const weft::Call& call, weft::Result y, weft::InGrad d_y, weft::OutGrad d_x) const {
    if (inputs == 0) return;
    const Index parents = outputs / inputs - 1;
    float* d_terms = call.scratch().take(parents + 1);
    for (Index item = 0; item < y.extent(0); ++item) {
      const float *terms = y.row(item).data(), *given = d_y.row(item).data();
      // Only terms that have children add to their given gradient, and those come first.
      const auto d_children = [&](Index term) {
        return ((term + 1) * inputs < parents ? d_terms : given) + (term + 1) * inputs;
      };
      for (Index term = parents - 1; term >= 0; --term) {
        simd::Lanes sum{};
        simd::for_each(inputs, [&](Index at, auto count) {
          sum += simd::load(d_children(term) + at, count) * simd::load(terms + at, count);
        });
        d_terms[term] = given[term] + simd::sum(sum);
      }
      simd::for_each(inputs, [&](Index at, auto count) {
        simd::Lanes sum = simd::load(d_children(-1) + at, count);
        for (Index term = 0; term < parents; ++term) sum += terms[term] * simd::load(d_children(term) + at, count);
        simd::add_to(d_x.row(item).data() + at, sum, count);
      });
    }
  }

  Index inputs = 0, outputs = 0;
};

}  // namespace

WEFT_NODE(Taylor, "structure.taylor");

}  // namespace structure
