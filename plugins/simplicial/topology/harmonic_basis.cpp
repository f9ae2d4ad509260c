#include <weft/node.hpp>

#include "examples.hpp"
#include "topology/projections.hpp"

namespace simplicial {
namespace {

/// The basis is dense, and making it orthogonal takes holes * holes * edges operations.
constexpr double work_limit = 1e11;

struct HarmonicBasis {
  static void declare(weft::Declaration& node) {
    node.summary("An orthonormal basis of the kernel of L1: for each hole, a flow without divergence or curl.");
    node.input("complex", complex_record);
    node.integer("most", "Gives only this many, for a complex with more holes.").optional().at_least(1);
    node.output("basis", weft::f32, {"holes", "edges"});
    node.constant();
    node.example(EXAMPLE_COMPLEX R"( "basis": {"type": "simplicial.harmonic_basis", "in": "complex"}})", 60);
  }

  explicit HarmonicBasis(const weft::Parameters& parameters)
      : most(parameters.has("most") ? parameters.integer("most") : INT32_MAX) {}

  void forward(const weft::Call& call, weft::In record, weft::Make result) const {
    const Complex complex(record);
    const Cohomology cohomology(complex);
    const Index count = std::min<Index>(cohomology.betti()[1], most);
    if (static_cast<double>(count * count) * static_cast<double>(complex.edges.size()) > work_limit) {
      throw weft::ParameterError("most", "the complex has ", count,
                                 " holes, which is too many for a dense basis: set \"most\"");
    }
    const weft::Matrix<double> basis = harmonic_basis(complex, cohomology.cocycles(count), call);
    float* data = result.tensor({basis.rows(), basis.cols()}, 0).data();
    Eigen::Map<weft::Matrix<>>(data, basis.rows(), basis.cols()) = basis.cast<float>();
  }

  Index most;
};

}  // namespace

WEFT_NODE(HarmonicBasis, "simplicial.harmonic_basis");

}  // namespace simplicial
