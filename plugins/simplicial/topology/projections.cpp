#include "topology/projections.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCholesky>

namespace simplicial {

using Eigen::MatrixXd;
using Sparse = Eigen::SparseMatrix<double>;

/// Solves L x = b for b in the image of L = B' B. Conjugate gradients are quick where everything is near everything
/// else, which is just where a factorisation fills up; on surfaces and road maps it is the other way round.
struct Projection::Solver {
  static constexpr int trial_iterations = 100;
  /// Even full factors of this size cost less than the iterations.
  static constexpr Index always_factorised = 100;

  explicit Solver(const Sparse& incidence) : to_edges(incidence), laplacian(to_edges.transpose() * to_edges) {
    weft::Random random(0);
    const MatrixXd trial = MatrixXd::NullaryExpr(to_edges.rows(), 1, [&] { return random.normal(); });
    MatrixXd unused;
    const bool small = laplacian.rows() > 0 && laplacian.rows() <= always_factorised;
    if (!small && iterate(to_edges.transpose() * trial, trial_iterations, 1e-6, unused)) return;
    // The shift makes the singular matrix definite; `solve` takes its bias out again.
    factors = std::make_unique<Eigen::SimplicialLDLT<Sparse>>();
    factors->setShift(1e-9).compute(laplacian);
  }

  /// From zero and without a preconditioner, so that the solution has the least norm.
  bool iterate(const MatrixXd& right, Index limit, double tolerance, MatrixXd& solution) const {
    solution.setZero(right.rows(), right.cols());
    if (right.size() == 0) return true;
    Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner> solver(laplacian);
    solution = solver.setMaxIterations(limit).setTolerance(tolerance).solve(right);
    return solver.info() == Eigen::Success;
  }

  /// `origin` is what the right sides were computed from.
  MatrixXd solve(MatrixXd right, const MatrixXd& origin) const {
    // What is left of a flow that has no such part is rounding, which need not lie in the image.
    for (Index column = 0; column < right.cols(); ++column) {
      if (right.col(column).squaredNorm() <= 1e-24 * origin.col(column).squaredNorm()) right.col(column).setZero();
    }
    MatrixXd solution;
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
  solver_ = std::make_shared<Solver>(to_edges);
}

MatrixXd Projection::source(const MatrixXd& flow) const {
  return solver_->solve(solver_->to_edges.transpose() * flow, flow);
}
MatrixXd Projection::image(const MatrixXd& source) const { return solver_->to_edges * source; }

MatrixXd Projection::source_transposed(const MatrixXd& signal) const {
  // Only the part of the signal that lies in the image of L can be a right side.
  return image(solver_->solve(source(image(signal)), signal));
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
