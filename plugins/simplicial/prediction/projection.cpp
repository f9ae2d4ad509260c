#include <weft/node.hpp>

#include <functional>

#include "examples.hpp"
#include "topology/projections.hpp"
#include "walks/samples.hpp"

namespace simplicial {
namespace {

/// Up to this many holes, a basis is cheaper than solving for each sample.
constexpr Index basis_limit = 32;

/// Projects a walk's flow, and gives the result on the listed edges.
using Projector = std::function<Eigen::VectorXd(std::span<const Id> walk, std::span<const Id> edges)>;

Projector by_basis(const Complex& complex, weft::Matrix<double> basis) {
  return [&complex, basis = std::move(basis)](std::span<const Id> walk, std::span<const Id> edges) {
    Eigen::VectorXd windings = Eigen::VectorXd::Zero(basis.rows());
    for_each_step(complex, walk, [&](Id edge, float sign) { windings += sign * basis.col(edge); });
    return Eigen::VectorXd::NullaryExpr(std::ssize(edges),
                                        [&](Index slot) { return windings.dot(basis.col(edges[slot])); })
        .eval();
  };
}

Projector by_removing(const Complex& complex, std::vector<Projection> parts) {
  return [&complex, parts = std::move(parts)](std::span<const Id> walk, std::span<const Id> edges) {
    Eigen::VectorXd flow = Eigen::VectorXd::Zero(std::ssize(complex.edges));
    for_each_step(complex, walk, [&](Id edge, float sign) { flow[edge] += sign; });
    for (const Projection& part : parts) flow -= part(flow);
    return Eigen::VectorXd::NullaryExpr(std::ssize(edges), [&](Index slot) { return flow[edges[slot]]; }).eval();
  };
}

struct ProjectedFlow {
  static void declare(weft::Declaration& node) {
    node.summary("A baseline that projects the walk's flow and scores each neighbor by what then flows to it.");
    node.input("complex", complex_record);
    node.input("samples", samples_record);
    node.input("batch", weft::i32, {"batch"}).about("Sample numbers.");
    node.needs_all_of("batch");
    node.choice("space", {"harmonic", "cycle"}, "The kernel of L1, or that of B1.").by_default("harmonic");
    node.output("scores", weft::f32, {"batch", "candidates"});
    node.example(EXAMPLE_SAMPLES R"( "scores": {"type": "simplicial.projection", "in": {)" EXAMPLE_BATCH "}}}", 5,
                 1000);
  }

  explicit ProjectedFlow(const weft::Parameters& parameters) : harmonic(parameters.text("space") == "harmonic") {}

  static void shapes(weft::Shapes& shapes) {
    const Complex complex(shapes.input(0));
    shapes.bind("candidates", samples_on(complex, shapes.input(1)).slots(complex));
  }

  Projector projector(const Complex& complex, const weft::Call& call) const {
    if (!harmonic) return by_removing(complex, {Projection(complex, 0)});
    const Cohomology cohomology(complex);
    const Index holes = cohomology.betti()[1];
    if (holes <= basis_limit) return by_basis(complex, harmonic_basis(complex, cohomology.cocycles(holes), call));
    return by_removing(complex, {Projection(complex, 0), Projection(complex, 2)});
  }

  // The solver is made here and not with the plan, so that checking a pipeline never pays for it.
  void forward(const weft::Call& call, weft::In complex_in, weft::In samples_in, weft::In batch,
               weft::Out scores) const {
    const Complex complex(complex_in);
    const Samples samples(samples_in);
    const Projector project = projector(complex, call);
    scores.array().setZero();
    call.parallel_for(batch.size(), 1, [&](Index item, Index) {
      const std::span<const Id> past = samples.past(batch.data<Id>()[item]);
      const Eigen::VectorXd flow = project(past, complex.incident(past.back()));
      for (Index slot = 0; slot < flow.size(); ++slot) {
        // Rounding must not break ties, as among the zeros of a walk that circles nothing.
        const double along = std::round(flow[slot] * 1e9) / 1e9;
        scores.row(item)[slot] =
            static_cast<float>(complex.neighbors(past.back())[slot] > past.back() ? along : -along);
      }
    });
  }

  bool harmonic;
};

}  // namespace

WEFT_NODE(ProjectedFlow, "simplicial.projection");

}  // namespace simplicial
