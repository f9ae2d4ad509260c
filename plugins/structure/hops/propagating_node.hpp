// What the chain and graph nodes share: they apply a Propagation along one axis of a tensor.
#pragma once

#include <weft/node.hpp>

#include "propagation.hpp"

namespace structure {

class PropagatingNode {
 public:
  void forward(const weft::Call& call, weft::In x, weft::Out y) const;
  void backward(const weft::Call& call, weft::InGrad d_y, weft::OutGrad d_x) const;

 protected:
  /// Declares the outputs and the parameters that both nodes have.
  static void declare_common(weft::Declaration& node, bool self_by_default);
  /// The weight of each position's link to itself.
  static double self_weight(const weft::Parameters& parameters);
  /// How many positions x has.
  static Index positions(const weft::Shapes& shapes);

  void plan(weft::Shapes& shapes, std::unique_ptr<Propagation> propagation);

 private:
  template <bool adjoint>
  void apply(const weft::Call& call, weft::ConstView from, float* to) const;

  int axis_ = 0;
  std::unique_ptr<Propagation> propagation_;
};

}  // namespace structure
