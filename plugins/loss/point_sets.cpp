#include "point_sets.hpp"

namespace loss {

void PointSets::declare(weft::Declaration& node) {
  node.input("prediction", weft::f32, {"dimensions", "predicted"}).about("2 or 3 rows of coordinates.");
  node.input("target", weft::f32, {"dimensions", "wanted"});
  node.output("loss", weft::f32, weft::scalar);
}

void PointSets::shapes(weft::Shapes& shapes) {
  const weft::In target = shapes.input(1);
  check_points(shapes.input(0));
  check_points(target);
  shapes.cost(50.0 * static_cast<double>(shapes.extent("predicted") + shapes.extent("wanted")));
  if (!target.is_constant() || !target.array().isFinite().all()) return;
  target_memory_.resize(PointTree::leaves_of_memory(target.extent(1)));
  constant_target_ = PointTree(weft::ConstView(target), target_memory_.data());
}

bool PointSets::are_finite(weft::ConstView prediction, weft::ConstView target) {
  return (prediction.array() * 0).sum() + (target.array() * 0).sum() == 0;
}

PointSets::Trees PointSets::trees(const weft::Call& call, Points prediction, Points target) const {
  const auto build = [&](Points points) {
    return PointTree(points, call.scratch().take<PointTree::Leaf>(PointTree::leaves_of_memory(points.count)));
  };
  return {build(prediction), target_memory_.empty() ? build(target) : constant_target_};
}

void find_nearest(const weft::Call& call, const PointTree& queries, const PointTree& tree, std::int32_t* numbers,
                  float* squared_distances) {
  for_each_leaf(call, queries, 1024, [&](const PointTree::Leaf& leaf, Index count) {
    const PointTree::Nearest found = tree.nearest(leaf);
    for (Index lane = 0; lane < count; ++lane) {
      numbers[leaf.numbers[lane]] = found.number[lane];
      squared_distances[leaf.numbers[lane]] = found.squared_distance[lane];
    }
  });
}

void NearestPairs::declare(weft::Declaration& node) {
  PointSets::declare(node);
  node.output("nearest_target", weft::i32, {"predicted"}).about("For each predicted point.");
  node.output("nearest_prediction", weft::i32, {"wanted"}).about("For each point of the target.");
}

std::pair<NearestPairs::Squares, NearestPairs::Squares> NearestPairs::match(const weft::Call& call) const {
  const weft::ConstView prediction = call.get<weft::In>(0), target = call.get<weft::In>(1);
  const auto nearest_target = call.get<weft::Out>(1), nearest_prediction = call.get<weft::Out>(2);
  Squares from_prediction(call.scratch().take(prediction.extent(1)), prediction.extent(1));
  Squares from_target(call.scratch().take(target.extent(1)), target.extent(1));
  if (are_finite(prediction, target)) {
    const Trees both = trees(call, prediction, target);
    find_nearest(call, both.prediction, both.target, nearest_target.data<std::int32_t>(), from_prediction.data());
    find_nearest(call, both.target, both.prediction, nearest_prediction.data<std::int32_t>(), from_target.data());
  } else {
    from_prediction.setConstant(NAN);
    from_target.setConstant(NAN);
    nearest_target.array<std::int32_t>().setZero();
    nearest_prediction.array<std::int32_t>().setZero();
  }
  return {from_prediction, from_target};
}

}  // namespace loss
