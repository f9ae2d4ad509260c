// What the losses between two unordered sets of points share. Distances come from differences, never from
// |x|^2 + |y|^2 - 2 x.y, which cancels.
#pragma once

#include <weft/shapes.hpp>

#include "point_tree.hpp"

namespace loss {

class PointSets {
 public:
  /// The inputs "prediction" and "target", and the first output "loss".
  static void declare(weft::Declaration& node);
  /// Builds the tree of a constant target once.
  void shapes(weft::Shapes& shapes);

 protected:
  struct Trees {
    PointTree prediction, target;
  };

  /// If not, the loss is NaN, and the run stops.
  static bool are_finite(weft::ConstView prediction, weft::ConstView target);
  Trees trees(const weft::Call& call, Points prediction, Points target) const;

 private:
  std::vector<PointTree::Leaf> target_memory_;
  PointTree constant_target_;
};

/// For each point of `queries`, by its number: the number of the nearest point of `tree`, and the squared distance.
void find_nearest(const weft::Call& call, const PointTree& queries, const PointTree& tree, std::int32_t* numbers,
                  float* squared_distances);

/// The gradient of a function of the difference between two points, one of each set.
class PairGradient {
 public:
  PairGradient(Points prediction, Points target, weft::MutableView d_prediction, weft::MutableView d_target)
      : prediction_(prediction),
        target_(target),
        d_prediction_(d_prediction ? d_prediction.data() : nullptr),
        d_target_(d_target ? d_target.data() : nullptr) {}

  float squared_distance(Index predicted, Index wanted) const {
    float sum = 0;
    for (Index axis = 0; axis < target_.dimensions; ++axis)
      sum += difference(axis, predicted, wanted) * difference(axis, predicted, wanted);
    return sum;
  }

  /// Adds `factor` times the difference at the predicted point, and its negative at the target's.
  void add(Index predicted, Index wanted, float factor) const {
    for (Index axis = 0; axis < target_.dimensions; ++axis) {
      const float pull = factor * difference(axis, predicted, wanted);
      if (d_prediction_ != nullptr) d_prediction_[axis * prediction_.count + predicted] += pull;
      if (d_target_ != nullptr) d_target_[axis * target_.count + wanted] -= pull;
    }
  }

 private:
  float difference(Index axis, Index predicted, Index wanted) const {
    return prediction_.at(axis, predicted) - target_.at(axis, wanted);
  }

  Points prediction_, target_;
  float *d_prediction_, *d_target_;
};

/// A loss of the distances from each point to the nearest of the other set.
class NearestPairs : public PointSets {
 public:
  static void declare(weft::Declaration& node);

 protected:
  using Squares = Eigen::Map<weft::Column<float>>;

  /// Fills the outputs of nearest points, and returns the squared distances from the prediction and from the target.
  std::pair<Squares, Squares> match(const weft::Call& call) const;
};

}  // namespace loss
