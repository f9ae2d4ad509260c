#include "prediction/clues.hpp"

#include <weft/node.hpp>

#include "examples.hpp"

namespace simplicial {
namespace {

struct Clues {
  static void declare(weft::Declaration& node) {
    node.summary(
        "For each candidate of each sample, 36 numbers for a network to weigh: how the step continues the walk's "
        "shape, "
        "and what the known walks did here after the same steps, in the other direction, nearby, and at their ends. A "
        "sample's own walk is never counted.");
    node.input("complex", complex_record);
    node.input("samples", samples_record);
    node.input("known", samples_record).about("The walks to count.");
    node.output("clues", weft::f32, {"samples", "candidates", width});
    node.constant();
    node.example(EXAMPLE_SAMPLES
                 R"( "clues": {"type": "simplicial.clues", "in": ["complex", "samples", "samples.known"]}})",
                 5, 1000);
  }

  static void forward(const weft::Call& call, weft::In complex_in, weft::In samples_in, weft::In known,
                      weft::Make result) {
    const Complex complex(complex_in);
    const Samples samples = samples_on(complex, samples_in);
    const Compass compass(complex);
    const Precedents precedents(complex, compass, samples_on(complex, known));
    const Index slots = samples.slots(complex);
    float* table = result.tensor({samples.size(), slots, width}, 0).data();
    call.parallel_for(samples.size(), 32, [&](Index begin, Index end) {
      for (auto sample = static_cast<Id>(begin); sample < end; ++sample) {
        const Index rows = complex.degree(samples.current(sample));
        if (rows == 0) continue;
        const auto block = [&](Index first, Index columns) {
          return ClueBlock(table + sample * slots * width + first, rows, columns, Eigen::OuterStride<>(width));
        };
        add_shape_clues(complex, compass, samples.past(sample), block(0, shape_clue_count));
        precedents.add_clues(samples.past(sample), samples[sample].walk,
                             block(shape_clue_count, Precedents::clue_count));
      }
    });
  }

  static constexpr int width = shape_clue_count + Precedents::clue_count;
};

}  // namespace

WEFT_NODE(Clues, "simplicial.clues");

}  // namespace simplicial
