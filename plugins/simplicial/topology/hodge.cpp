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
    const Index items = item_count(flows);
    const Eigen::MatrixXd flow = copy(flows, items);
    Eigen::MatrixXd rest = flow;
    for (int part = 0; part < 2; ++part) {
      const Eigen::MatrixXd source = projections[part].source(flow);
      const Eigen::MatrixXd image = projections[part].image(source);
      rest -= image;
      call.get<weft::Out>(part).array() = image.reshaped().cast<float>();
      call.get<weft::Out>(3 + part).array() = source.reshaped().cast<float>();
    }
    call.get<weft::Out>(2).array() = rest.reshaped().cast<float>();
  }

  /// Each of the three projections is its own transpose.
  void backward(const weft::Call& call, weft::OutGrad d_flows) const {
    const Index items = item_count(d_flows);
    const Eigen::MatrixXd d_harmonic = copy(call.get<weft::InGrad>(2), items);
    Eigen::MatrixXd sum = d_harmonic;
    for (int part = 0; part < 2; ++part) {
      sum += projections[part](copy(call.get<weft::InGrad>(part), items) - d_harmonic);
      if (const auto d_source = call.get<weft::InGrad>(3 + part))
        sum += projections[part].source_transposed(copy(d_source, items, 2 * part));
    }
    d_flows.array() += sum.reshaped().array().cast<float>();
  }

  /// A column for each item; zeros for a gradient that is absent.
  Eigen::MatrixXd copy(weft::ConstView signal, Index items, int rank = 1) const {
    if (!signal || counts[rank] == 0) return Eigen::MatrixXd::Zero(counts[rank], items);
    return Eigen::MatrixXf::Map(signal.data(), counts[rank], items).cast<double>();
  }

  Counts counts{};
  std::vector<Projection> projections;
};

}  // namespace

WEFT_NODE(Hodge, "simplicial.hodge");

}  // namespace simplicial
