#include <weft/node.hpp>

#include <numeric>

#include "examples.hpp"
#include "walks/samples.hpp"

namespace simplicial {
namespace {

struct Markov {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A baseline that counts which vertex follows each run of vertices in the known walks. After a run that it has "
        "never seen, all neighbors are equally likely.");
    declare_batch_inputs(node);
    node.input("known", samples_record).about("The walks to count.");
    node.integer("order", "The length of a run. With 0 nothing is counted: the uniform guess.")
        .by_default(1)
        .range(0, 64);
    node.flag("backtrack", "Allows the step straight back, even where there is another.").by_default(true);
    node.output("probabilities", weft::f32, {"batch", "candidates"});
    node.example(EXAMPLE_SAMPLES R"( "markov": {"type": "simplicial.markov", "order": 2,
                                                "in": {"known": "samples.known", )" EXAMPLE_BATCH "}}}",
                 5, 1000);
  }

  explicit Markov(const weft::Parameters& parameters)
      : order(parameters.integer("order")), backtrack(parameters.flag("backtrack")) {}

  /// Compares the runs of that length that begin at two places.
  static auto precedes(Index length) {
    return [length](const Id* left, const Id* right) {
      return std::lexicographical_compare(left, left + length, right, right + length);
    };
  }

  void shapes(weft::Shapes& shapes) {
    const Complex complex(shapes.input(0));
    shapes.bind("candidates", samples_on(complex, shapes.input(1)).slots(complex));
    shapes.cost(500 * static_cast<double>(shapes.extent("batch")));
    const Samples known = samples_on(complex, shapes.input(3));
    if (order == 0) return;
    for (const Sample& walk : known.all) {
      for (Id start = walk.begin; start + order < walk.end; ++start) runs.push_back(start);
    }
    std::ranges::sort(runs, precedes(order + 1), [&](Id start) { return &known.vertices[start]; });
    first_runs.resize(complex.vertex_count() + 1);
    for (const Id start : runs) ++first_runs[known.vertices[start] + 1];
    std::partial_sum(first_runs.begin(), first_runs.end(), first_runs.begin());
  }

  void forward(weft::In complex_in, weft::In samples_in, weft::In batch, weft::In known,
               weft::Out probabilities) const {
    const Complex complex(complex_in);
    const Samples samples(samples_in);
    const Id* counted = Samples(known).vertices.data();
    probabilities.array().setZero();
    for (Index item = 0; item < batch.size(); ++item) {
      const std::span<const Id> past = samples.past(batch.data<Id>()[item]);
      const std::span<const Id> neighbors = complex.neighbors(past.back());
      Eigen::Map<weft::Column<>> counts(probabilities.row(item).data(), std::ssize(neighbors));
      if (order > 0 && std::ssize(past) >= order) {
        const Id* run = past.last(order).data();
        const auto seen =
            std::ranges::equal_range(runs.begin() + first_runs[*run], runs.begin() + first_runs[*run + 1], run + 1,
                                     precedes(order - 1), [&](Id start) { return counted + start + 1; });
        for (Index slot = 0; slot < counts.size() && !seen.empty(); ++slot) {
          const auto next = [&](Id start) { return counted[start + order]; };
          counts[slot] = static_cast<float>(std::ranges::equal_range(seen, neighbors[slot], {}, next).size());
        }
      }
      const bool forbids = !backtrack && past.size() > 1 && neighbors.size() > 1;
      const Id back = forbids ? complex.slot(past.back(), past[past.size() - 2]) : -1;
      if (forbids) counts[back] = 0;
      if (counts.sum() == 0) counts.setOnes();
      if (forbids) counts[back] = 0;
      counts /= counts.sum();
    }
  }

  Index order;
  bool backtrack;
  /// Where each run and the vertex after it begin among the known vertices, in lexicographic order.
  std::vector<Id> runs;
  /// By vertex: the first of the runs that begin with it.
  std::vector<Id> first_runs;
};

}  // namespace

WEFT_NODE(Markov, "simplicial.markov");

}  // namespace simplicial
