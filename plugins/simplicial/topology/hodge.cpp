#include <weft/node.hpp>

#include "examples.hpp"
#include "topology/projections.hpp"

namespace simplicial {
namespace {

struct Hodge {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Splits flows into three orthogonal parts: a gradient, a curl, and a harmonic part that circles holes.");
    node.input("flow", weft::f32).about("[edges], [batch, edges] or [batch, edges, 1]; the outputs are shaped alike.");
    node.input("complex", complex_record);
    node.output("gradient", weft::f32).about("B1' potential");
    node.output("curl", weft::f32).about("B2 circulation");
    node.output("harmonic", weft::f32);
    node.output("potential", weft::f32).about("On vertices, of least norm.");
    node.output("circulation", weft::f32).about("On triangles, of least norm.");
    node.example(EXAMPLE_KITE R"( "flow": {"type": "core.random", "shape": ["$n", 6]},
                                  "parts": {"type": "simplicial.hodge", "in": ["flow", "complex"]}})");
  }

  void shapes(weft::Shapes& shapes) {
    const Complex complex(shapes.input(1));
    const weft::In flow = shapes.input(0);
    counts = complex.counts();
    const int axis = flow.rank() > 1 ? 1 : 0;
    if (flow.rank() == 0 || flow.extent(axis) != counts[1] || flow.product(axis, flow.rank()) != counts[1]) {
      throw weft::InputError(flow.description(), " but the complex has ", counts[1], " edges");
    }
    if (axis > 0) shapes.split(0, 0);
    int port = 0;
    for (const int rank : {1, 1, 1, 0, 2}) {
      weft::Shape shape = flow.shape();
      shape[axis] = counts[rank];
      shapes.output(port++, weft::f32, shape, axis - 1);
    }
    shapes.cost(500 * static_cast<double>(flow.size()));
    projections = {Projection(complex, 0), Projection(complex, 2)};
  }

  static Index item_count(weft::ConstView flows) { return flows.rank() > 1 ? flows.extent(0) : 1; }

  void forward(const weft::Call& call, weft::In flows) const {
    for (Index item = 0; item < item_count(flows); ++item) {
      const Eigen::VectorXd flow = copy(flows, item);
      Eigen::VectorXd rest = flow;
      for (int part = 0; part < 2; ++part) {
        const Eigen::VectorXd source = projections[part].source(flow);
        const Eigen::VectorXd image = projections[part].image(source);
        rest -= image;
        slice(call.get<weft::Out>(part), item) = image.cast<float>();
        slice(call.get<weft::Out>(3 + part), item, 2 * part) = source.cast<float>();
      }
      slice(call.get<weft::Out>(2), item) = rest.cast<float>();
    }
  }

  /// Each of the three projections is its own transpose.
  void backward(const weft::Call& call, weft::OutGrad d_flows) const {
    for (Index item = 0; item < item_count(d_flows); ++item) {
      const Eigen::VectorXd d_harmonic = copy(call.get<weft::InGrad>(2), item);
      Eigen::VectorXd sum = d_harmonic;
      for (int part = 0; part < 2; ++part) {
        sum += projections[part](copy(call.get<weft::InGrad>(part), item) - d_harmonic);
        sum += projections[part].source_transposed(copy(call.get<weft::InGrad>(3 + part), item, 2 * part));
      }
      slice(d_flows, item) += sum.cast<float>();
    }
  }

  Eigen::Map<Eigen::VectorXf> slice(weft::MutableView signal, Index item, int rank = 1) const {
    return {signal.data() + item * counts[rank], counts[rank]};
  }

  /// Zeros for a gradient that is absent.
  Eigen::VectorXd copy(weft::ConstView signal, Index item, int rank = 1) const {
    if (!signal || counts[rank] == 0) return Eigen::VectorXd::Zero(counts[rank]);
    return signal.array().segment(item * counts[rank], counts[rank]).cast<double>();
  }

  Counts counts{};
  std::vector<Projection> projections;
};

}  // namespace

WEFT_NODE(Hodge, "simplicial.hodge");

}  // namespace simplicial
