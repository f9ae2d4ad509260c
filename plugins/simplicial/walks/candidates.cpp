#include <weft/node.hpp>

#include "examples.hpp"
#include "walks/samples.hpp"

namespace simplicial {
namespace {

struct Candidates {
  static void declare(weft::Declaration& node) {
    node.summary("Where each walk can go next: the neighbors of its current vertex, in ascending order.");
    declare_batch_inputs(node);
    node.output("vertices", weft::i32, {"batch", "candidates"}).about("-1 after the last.");
    node.output("mask", weft::f32, {"batch", "candidates"}).about("1 where there is a candidate.");
    node.output("target", weft::i32, {"batch"}).about("Which candidate came next; -1 for a new walk.");
    node.example(EXAMPLE_SAMPLES R"( "next": {"type": "simplicial.candidates", "in": {)" EXAMPLE_BATCH "}}}", 5, 1000);
  }

  static void shapes(weft::Shapes& shapes) {
    const Complex complex(shapes.input(0));
    shapes.bind("candidates", samples_on(complex, shapes.input(1)).slots(complex));
    shapes.cost(20 * static_cast<double>(shapes.extent("batch")));
  }

  static void forward(weft::In complex_in, weft::In samples_in, weft::In batch, weft::Out vertices, weft::Out mask,
                      weft::Out target) {
    const Complex complex(complex_in);
    const Samples samples(samples_in);
    vertices.array<Id>().setConstant(-1);
    for (Index item = 0; item < batch.size(); ++item) {
      const Id sample = batch.data<Id>()[item];
      const Id current = samples.current(sample);
      std::ranges::copy(complex.neighbors(current), vertices.row<Id>(item).data());
      target.data<Id>()[item] = samples.future(sample).empty() ? -1 : complex.slot(current, samples.future(sample)[0]);
    }
    mask.array() = (vertices.array<Id>() >= 0).cast<float>();
  }
};

}  // namespace

WEFT_NODE(Candidates, "simplicial.candidates");

}  // namespace simplicial
