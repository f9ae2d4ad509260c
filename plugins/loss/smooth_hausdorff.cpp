#include <weft/node.hpp>

#include "point_sets.hpp"

namespace {

using loss::Index;
using loss::Lanes;
using loss::PointTree;
namespace simd = weft::simd;

/// Pairs that are this many tau farther apart than the nearest change nothing that 32 bits can show.
constexpr float horizon = 24;

/// From each query to each point of a leaf. As a pass of their own, the roots do not wait for the exponentials.
std::array<Lanes, simd::width> distances_to(const PointTree::Leaf& queries, const PointTree::Leaf& leaf) {
  std::array<Lanes, simd::width> distances;
  for (Index lane = 0; lane < simd::width; ++lane) distances[lane] = queries.squared_distance(leaf, lane);
  for (float& squared : std::span(reinterpret_cast<float*>(distances.data()), simd::width * simd::width))
    squared = std::sqrt(squared);
  return distances;
}

struct SmoothHausdorff : loss::PointSets {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The Hausdorff distance with its minima and maximum softened by log-sum-exp. It is not 0 for a perfect fit.");
    PointSets::declare(node);
    node.number("tau", "The softness, as a distance. The smaller it is, the fewer pairs are visited.")
        .by_default(0.1)
        .range(1e-9, 1e9);
    node.output("from_prediction", weft::f64, {"predicted"}).about("Each point's soft distance to the target.");
    node.output("from_target", weft::f64, {"wanted"});
    node.example(R"({"a": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "b": {"type": "core.random", "shape": [2, "$n"], "item_axis": 1},
                     "loss": {"type": "loss.smooth_hausdorff", "in": {"prediction": "a", "target": "b"}}})",
                 5, 2000);
  }

  explicit SmoothHausdorff(const weft::Parameters& parameters) : tau(static_cast<float>(parameters.number("tau"))) {}

  void soft_distances(const weft::Call& call, const PointTree& queries, const PointTree& tree,
                      double* distances) const {
    for_each_leaf(call, queries, 128, [&](const PointTree::Leaf& leaf, Index count) {
      Lanes nearest = tree.nearest(leaf).squared_distance;
      for (Index lane = 0; lane < simd::width; ++lane) nearest[lane] = std::sqrt(nearest[lane]);
      const Lanes reach = 1.001F * nearest + horizon * tau;
      const float sharpness = 1 / tau;
      Lanes sum{};
      tree.search(leaf, reach * reach, [&](const PointTree::Leaf& other, Index others) {
        Lanes part{};
        const auto all = distances_to(leaf, other);
        for (const Lanes distance : std::span(all).first(others)) part += simd::exp((nearest - distance) * sharpness);
        sum += part;
      });
      for (Index lane = 0; lane < count; ++lane)
        distances[leaf.numbers[lane]] = nearest[lane] - tau * std::log(double{sum[lane]});
    });
  }

  double soft_maximum(weft::ConstView first, weft::ConstView second) const {
    const auto u = first.array<double>(), v = second.array<double>();
    const double peak = std::max(u.maxCoeff(), v.maxCoeff());
    return peak + tau * std::log(((u - peak) / tau).exp().sum() + ((v - peak) / tau).exp().sum());
  }

  void forward(const weft::Call& call, weft::In prediction, weft::In target, weft::Out loss, weft::Out from_prediction,
               weft::Out from_target) const {
    if (are_finite(prediction, target)) {
      const Trees both = trees(call, weft::ConstView(prediction), weft::ConstView(target));
      soft_distances(call, both.prediction, both.target, from_prediction.data<double>());
      soft_distances(call, both.target, both.prediction, from_target.data<double>());
    } else {
      from_prediction.array<double>().setConstant(NAN);
      from_target.array<double>().setConstant(NAN);
    }
    loss.scalar() = static_cast<float>(soft_maximum(from_prediction, from_target));
  }

  /// A pair at the distance D weighs exp((2u - L - D) / tau) for the soft distance u of each of its two points.
  void add_gradients(const weft::Call& call, const PointTree& own, const PointTree& other, const double* own_distances,
                     const double* other_distances, double value, float factor, weft::MutableView d_own) const {
    const float reach = 1.001F * static_cast<float>(std::abs(value)) + horizon * tau;
    for_each_leaf(call, own, 128, [&](const PointTree::Leaf& leaf, Index count) {
      Lanes own_lift;
      for (Index lane = 0; lane < simd::width; ++lane)
        own_lift[lane] = static_cast<float>(2 * own_distances[leaf.numbers[lane]] - value);
      const float sharpness = 1 / tau;
      std::array<Lanes, 3> pull{};
      other.search(leaf, simd::broadcast(reach * reach), [&](const PointTree::Leaf& near, Index others) {
        const auto distances = distances_to(leaf, near);
        std::array<Lanes, simd::width> weights;
        for (Index lane = 0; lane < others; ++lane) weights[lane] = simd::exp((own_lift - distances[lane]) * sharpness);
        for (Index lane = 0; lane < others; ++lane) {
          const auto lift = static_cast<float>(2 * other_distances[near.numbers[lane]] - value);
          weights[lane] += simd::exp((lift - distances[lane]) * sharpness);
        }
        for (Index lane = 0; lane < others; ++lane) {
          const Lanes share = distances[lane] > 0.0F ? weights[lane] / distances[lane] : Lanes{};
          for (int axis = 0; axis < 3; ++axis)
            pull[axis] += share * (leaf.coordinates[axis] - near.coordinates[axis][lane]);
        }
      });
      for (Index axis = 0; axis < d_own.extent(0); ++axis) {
        for (Index lane = 0; lane < count; ++lane) d_own.row(axis)[leaf.numbers[lane]] += factor * pull[axis][lane];
      }
    });
  }

  void backward(const weft::Call& call, weft::In prediction, weft::In target, weft::Result,
                weft::Result from_prediction, weft::Result from_target, weft::InGrad d_loss, weft::OutGrad d_prediction,
                weft::OutGrad d_target) const {
    if (!are_finite(prediction, target)) return;
    const Trees both = trees(call, weft::ConstView(prediction), weft::ConstView(target));
    const double *u = from_prediction.data<double>(), *v = from_target.data<double>();
    const double value = soft_maximum(from_prediction, from_target);
    if (d_prediction) add_gradients(call, both.prediction, both.target, u, v, value, d_loss.scalar(), d_prediction);
    if (d_target) add_gradients(call, both.target, both.prediction, v, u, value, d_loss.scalar(), d_target);
  }

  float tau;
};

}  // namespace

WEFT_NODE(SmoothHausdorff, "loss.smooth_hausdorff");
