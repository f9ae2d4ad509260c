// An affine coupling (Dinh et al. 2017) in a rotated frame: with u = R x, the coordinate u0 stays, and each other one
// becomes u exp(s(u0)) + t(u0). Its Jacobian determinant is the product of the exp(s), whatever s and t are.
#pragma once

#include <weft/shapes.hpp>

namespace curves {

/// What the coupling nodes share: their parameters, the weights "angles" and "splines", and the prepared rotation.
class Coupling {
 public:
  static void declare(weft::Declaration& node);
  explicit Coupling(const weft::Parameters& parameters);
  void shapes(weft::Shapes& shapes);

  void prepare(weft::Weight angles, weft::Prepared rotation) const;
  void prepare_backward(weft::Weight angles, weft::PreparedGrad d_rotation, weft::WeightGrad d_angles) const;

 protected:
  /// The tensors of one curve or surface. The gradients that are not wanted are null.
  struct Pass {
    weft::Index points;
    const float *rotation, *splines, *in, *d_out;
    float *out, *d_in, *d_rotation, *d_splines;
  };

  void apply(const Pass& pass, weft::Scratch scratch) const;
  void differentiate(const Pass& pass, weft::Scratch scratch) const;
  /// The knot values of s and t for each moving coordinate.
  weft::Index spline_values() const { return 2 * (dimensions_ - 1) * knots_; }

 private:
  template <class Body>
  void dispatch(const Pass& pass, weft::Scratch scratch, const Body& body) const;

  weft::Index knots_, dimensions_ = 0;
  float reach_;
  bool cubic_;
};

}  // namespace curves
