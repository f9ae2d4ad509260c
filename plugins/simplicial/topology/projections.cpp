#include "topology/projections.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCholesky>

namespace simplicial {

using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;

/// Solves L x = b for b in the image of L = B' B. Conjugate gradients are quick where everything is near everything
/// else, which is just where a factorisation fills up; on surfaces and road maps it is the other way round.
struct Projection::Solver {
  static constexpr int trial_iterations = 100;

  explicit Solver(Sparse incidence) : to_edges(std::move(incidence)), laplacian(to_edges.transpose() * to_edges) {
    weft::Random random(0);
    const VectorXd trial = VectorXd::NullaryExpr(to_edges.rows(), [&] { return random.normal(); });
    VectorXd unused;
    if (iterate(to_edges.transpose() * trial, trial_iterations, 1e-6, unused)) return;
    // The shift makes the singular matrix definite; `solve` takes its bias out again.
    factors = std::make_unique<Eigen::SimplicialLDLT<Sparse>>();
    factors->setShift(1e-9).compute(laplacian);
  }

  /// From zero and without a preconditioner, so that the solution has the least norm.
  bool iterate(const VectorXd& right, Index limit, double tolerance, VectorXd& solution) const {
    solution.setZero(right.size());
    if (right.size() == 0) return true;
    Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner> solver(laplacian);
    solution = solver.setMaxIterations(limit).setTolerance(tolerance).solve(right);
    return solver.info() == Eigen::Success;
  }

  /// `scale` is the norm of what the right side was computed from.
  VectorXd solve(const VectorXd& right, double scale) const {
    VectorXd solution = VectorXd::Zero(right.size());
    // What is left of a flow that has no such part is rounding, which need not lie in the image.
    if (right.norm() <= 1e-12 * scale) return solution;
    if (!factors) {
      iterate(right, 20 * trial_iterations, 1e-10, solution);
      return solution;
    }
    solution = factors->solve(right);
    return solution + factors->solve(right - laplacian * solution);
  }

  Sparse to_edges, laplacian;
  std::unique_ptr<Eigen::SimplicialLDLT<Sparse>> factors;
};

Projection::Projection(const Complex& complex, int rank) {
  std::vector<Eigen::Triplet<double>> entries;
  const Counts counts = complex.counts();
  if (rank == 0) {
    for (Id edge = 0; edge < counts[1]; ++edge) {
      entries.emplace_back(edge, complex.edges[edge][0], -1);
      entries.emplace_back(edge, complex.edges[edge][1], 1);
    }
  } else {
    for (Id side = 0; side < 3 * counts[2]; ++side) {
      entries.emplace_back(complex.sides[side / 3][side % 3], side / 3, side_signs[side % 3]);
    }
  }
  Sparse to_edges(counts[1], counts[rank]);
  to_edges.setFromTriplets(entries.begin(), entries.end());
  entries = {};
  solver_ = std::make_shared<Solver>(std::move(to_edges));
}

VectorXd Projection::source(const VectorXd& flow) const {
  return solver_->solve(solver_->to_edges.transpose() * flow, flow.norm());
}
VectorXd Projection::image(const VectorXd& source) const { return solver_->to_edges * source; }

VectorXd Projection::source_transposed(const VectorXd& signal) const {
  // Only the part of the signal that lies in the image of L can be a right side.
  return image(solver_->solve(source(image(signal)), signal.norm()));
}

weft::Matrix<double> harmonic_basis(const Complex& complex, weft::Matrix<double> cocycles, const weft::Call& call) {
  weft::Matrix<double> basis = std::move(cocycles);
  if (basis.rows() == 0) return basis;
  const Projection gradient(complex, 0);
  call.parallel_for(basis.rows(), 1,
                    [&](Index hole, Index) { basis.row(hole) -= gradient(basis.row(hole).transpose()).transpose(); });
  for (Index hole = 0; hole < basis.rows(); ++hole) {
    for (Index earlier = 0; earlier < hole; ++earlier) {
      basis.row(hole) -= basis.row(hole).dot(basis.row(earlier)) * basis.row(earlier);
    }
    basis.row(hole).normalize();
  }
  return basis;
}

}  // namespace simplicial
