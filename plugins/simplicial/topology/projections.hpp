// The orthogonal projections of the Hodge decomposition, in double precision and without a dense matrix.
#pragma once

#include <memory>

#include "topology/cohomology.hpp"

namespace simplicial {

/// Projects flows on the image of B1' (rank 0: gradients of potentials) or of B2 (rank 2: curls of circulations).
/// Each column is one flow or signal. Several threads may use it at once.
class Projection {
 public:
  Projection(const Complex& complex, int rank);

  /// The least-norm signal on vertices or triangles whose image is nearest to the flow.
  Eigen::MatrixXd source(const Eigen::MatrixXd& flow) const;
  Eigen::MatrixXd image(const Eigen::MatrixXd& source) const;
  Eigen::MatrixXd operator()(const Eigen::MatrixXd& flow) const { return image(source(flow)); }
  /// The transpose of `source`.
  Eigen::MatrixXd source_transposed(const Eigen::MatrixXd& signal) const;

 private:
  struct Solver;
  std::shared_ptr<const Solver> solver_;
};

/// The harmonic parts of independent cocycles, made orthonormal.
weft::Matrix<double> harmonic_basis(const Complex& complex, weft::Matrix<double> cocycles, const weft::Call& call);

}  // namespace simplicial
