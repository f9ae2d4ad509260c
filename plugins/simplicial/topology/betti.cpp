#include <weft/node.hpp>

#include "examples.hpp"
#include "topology/cohomology.hpp"

namespace simplicial {
namespace {

struct Betti {
  static void declare(weft::Declaration& node) {
    node.summary("The Betti numbers of a complex over the reals, and its size.");
    node.input("complex", complex_record);
    node.output("betti0", weft::f32, weft::scalar).about("Components.");
    node.output("betti1", weft::f32, weft::scalar).about("Holes.");
    node.output("betti2", weft::f32, weft::scalar).about("Cavities.");
    for (const char* name : {"vertices", "edges", "triangles"}) node.output(name, weft::f32, weft::scalar);
    node.constant();
    node.example(EXAMPLE_COMPLEX R"( "betti": {"type": "simplicial.betti", "in": "complex"}})", 30);
  }

  static void forward(const weft::Call& call, weft::In record) {
    const Complex complex(record);
    Index port = 0;
    for (const Counts& counts : {Cohomology(complex).betti(), complex.counts()}) {
      for (const Id count : counts) call.get<weft::Make>(port++).tensor({})[0] = static_cast<float>(count);
    }
  }
};

}  // namespace

WEFT_NODE(Betti, "simplicial.betti");

}  // namespace simplicial
