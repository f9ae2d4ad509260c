#include <weft/node.hpp>

#include <functional>
#include <mutex>

#include "examples.hpp"
#include "topology/projections.hpp"
#include "walks/samples.hpp"

namespace simplicial {
namespace {

/// Up to this many holes, a basis is cheaper than solving for each sample.
constexpr Index basis_limit = 32;

/// Projects a walk's flow, and writes the result on the edges at its last vertex.
using Projector = std::function<void(const Complex&, std::span<const Id> walk, std::span<double> flows)>;

Projector by_basis(const weft::Matrix<double>& basis) {
  // With a column for each edge, a step reads one line of the cache.
  return [by_edge = Eigen::MatrixXd(basis)](const Complex& complex, std::span<const Id> walk, std::span<double> flows) {
    Eigen::Matrix<double, Eigen::Dynamic, 1, 0, basis_limit> windings = Eigen::VectorXd::Zero(by_edge.rows());
    for_each_step(complex, walk, [&](Id edge, float sign) { windings += sign * by_edge.col(edge); });
    std::ranges::transform(complex.incident(walk.back()), flows.begin(),
                           [&](Id edge) { return windings.dot(by_edge.col(edge)); });
  };
}

Projector by_removing(std::vector<Projection> parts) {
  return [parts = std::move(parts)](const Complex& complex, std::span<const Id> walk, std::span<double> flows) {
    Eigen::VectorXd flow = Eigen::VectorXd::Zero(std::ssize(complex.edges));
    for_each_step(complex, walk, [&](Id edge, float sign) { flow[edge] += sign; });
    for (const Projection& part : parts) flow -= part(flow);
    std::ranges::transform(complex.incident(walk.back()), flows.begin(), [&](Id edge) { return flow[edge]; });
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
    if (!harmonic) return by_removing({Projection(complex, 0)});
    const Cohomology cohomology(complex);
    const Index holes = cohomology.betti()[1];
    if (holes <= basis_limit) return by_basis(harmonic_basis(complex, cohomology.cocycles(holes), call));
    return by_removing({Projection(complex, 0), Projection(complex, 2)});
  }

  void forward(const weft::Call& call, weft::In complex_in, weft::In samples_in, weft::In batch,
               weft::Out scores) const {
    const Complex complex(complex_in);
    const Samples samples(samples_in);
    std::call_once(made, [&] { project = projector(complex, call); });
    scores.array().setZero();
    call.parallel_for(batch.size(), 16, [&](Index begin, Index end, weft::Scratch scratch) {
      const std::span flows(scratch.take<double>(scores.extent(1)), scores.extent(1));
      for (Index item = begin; item < end; ++item) {
        const std::span<const Id> past = samples.past(batch.data<Id>()[item]);
        project(complex, past, flows);
        float* row = scores.row(item).data();
        for (Index slot = 0; const Id neighbor : complex.neighbors(past.back())) {
          // Rounding must not break ties, as among the zeros of a walk that circles nothing.
          const double along = std::rint(flows[slot] * 1e9) / 1e9;
          row[slot++] = static_cast<float>(neighbor > past.back() ? along : -along);
        }
      }
    });
  }

  bool harmonic;
  /// Made at the first call and not with the plan, so that checking a pipeline never pays for it.
  mutable Projector project;
  mutable std::once_flag made;
};

}  // namespace

WEFT_NODE(ProjectedFlow, "simplicial.projection");

}  // namespace simplicial
