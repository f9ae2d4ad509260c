// The interdependence matrix A of a chain or graph, as a way to multiply by it.
#pragma once

#include <weft/support/sparse_rows.hpp>

#include <memory>

#include "hop.hpp"

namespace structure {

class Propagation {
 public:
  virtual ~Propagation() = default;

  /// y = A' x, or with `adjoint` y = A x. Both are [position, width], and must not overlap.
  virtual void apply(const weft::Call& call, bool adjoint, const float* x, float* y, Index width) const = 0;
  virtual double nanoseconds(Index width) const = 0;
  /// By default, by applying it to the identity, which suits a dense matrix.
  virtual weft::SparseBuilder matrix(const weft::Call& call) const;

  Index size() const { return size_; }

 protected:
  explicit Propagation(Index size) : size_(size) {}

 private:
  Index size_;
};

/// A polynomial in M by Horner's rule: the first step starts from x, and each later one from the step before.
class Polynomial : public Propagation {
 public:
  static std::vector<HopStep> power(Index hops);
  /// M + M^2 + ... + M^hops
  static std::vector<HopStep> sum_of_powers(Index hops);

  Polynomial(std::unique_ptr<Hop> hop, std::vector<HopStep> steps);

  /// Makes each output a weighted mean. Steps are rescaled on the way, so sums of high powers cannot overflow.
  void normalize_columns();

  void apply(const weft::Call& call, bool adjoint, const float* x, float* y, Index width) const override;
  double nanoseconds(Index width) const override;
  weft::SparseBuilder matrix(const weft::Call& call) const override;

 private:
  weft::SparseBuilder matrix_by_walking() const;

  std::unique_ptr<Hop> hop_;
  std::vector<HopStep> steps_;
  /// Empty unless the columns are normalised.
  std::vector<float> column_factors_;
};

}  // namespace structure
