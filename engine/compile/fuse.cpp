// Whole operations run in even phases and sharded ones in odd phases, each as early as its inputs allow. Within a
// phase, sharded operations that pass items to each other form one segment. No path leaves such a segment and comes
// back, because all other dependencies lead to a later phase.
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <numeric>

#include "engine/compile/plan.hpp"

namespace weft::engine {
namespace {

struct Dependency {
  int operation;
  /// Each shard needs only the same shard of that operation.
  bool aligned;
};

/// Shards that cut one gradient along two axes would add to the same elements at once.
void settle_axes(Plan& plan) {
  std::vector<int> added_along(plan.slots.size(), -1);
  for (Operation& operation : plan.operations) {
    bool clash = false;
    operation.for_each_use([&](const Use& use) {
      if (use.access != Access::add || use.axis < 0) return;
      if (added_along[use.slot] < 0) added_along[use.slot] = use.axis;
      clash = clash || added_along[use.slot] != use.axis;
    });
    if (clash) operation.run_whole();
  }
}

std::vector<std::vector<Dependency>> find_dependencies(Plan& plan) {
  std::vector<std::vector<std::pair<int, int>>> writers(plan.slots.size());
  std::vector<std::vector<Dependency>> dependencies(plan.operations.size());
  for (int index = 0; index < std::ssize(plan.operations); ++index) {
    plan.operations[index].for_each_use([&](const Use& use) {
      if (use.access != Access::read) return writers[use.slot].emplace_back(index, use.axis), void();
      for (const auto& [writer, axis] : writers[use.slot]) {
        if (writer != index) dependencies[index].push_back({writer, axis >= 0 && axis == use.axis});
      }
    });
  }
  return dependencies;
}

std::vector<int> find_phases(const Plan& plan, const std::vector<std::vector<Dependency>>& dependencies) {
  std::vector<int> phases(plan.operations.size());
  for (std::size_t index = 0; index < phases.size(); ++index) {
    int phase = 0;
    for (const auto [earlier, aligned] : dependencies[index]) {
      phase = std::max(phase, phases[earlier] + (plan.operations[earlier].sharded && !aligned ? 1 : 0));
    }
    phases[index] = phase + ((phase % 2 == 1) != plan.operations[index].sharded ? 1 : 0);
  }
  return phases;
}

/// Besides reading after writing: those who add to one tensor take turns, so that the sum has one order.
void connect(Plan& plan, const std::vector<std::vector<Dependency>>& dependencies, const std::vector<int>& segment_of) {
  std::vector<int> last_to_add(plan.slots.size(), -1);
  for (int index = 0; index < std::ssize(plan.segments); ++index) {
    std::vector<int>& predecessors = plan.segments[index].predecessors;
    for (const int operation : plan.segments[index].operations) {
      for (const Dependency& dependency : dependencies[operation])
        predecessors.push_back(segment_of[dependency.operation]);
      plan.operations[operation].for_each_use([&](const Use& use) {
        if (use.access == Access::add) predecessors.push_back(std::exchange(last_to_add[use.slot], index));
      });
    }
    std::erase_if(predecessors, [&](int other) { return other < 0 || other == index; });
    std::ranges::sort(predecessors);
    predecessors.erase(std::ranges::unique(predecessors).begin(), predecessors.end());
  }
}

}  // namespace

void fuse(Plan& plan) {
  settle_axes(plan);
  const std::vector<std::vector<Dependency>> dependencies = find_dependencies(plan);
  const std::vector<int> phases = find_phases(plan, dependencies);
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> together(plan.operations.size());
  for (std::size_t index = 0; index < phases.size(); ++index) {
    for (const auto [earlier, aligned] : dependencies[index]) {
      if (aligned && phases[earlier] == phases[index]) boost::add_edge(earlier, index, together);
    }
  }
  std::vector<int> component(phases.size());
  std::vector<int> segment_of_component(boost::connected_components(together, component.data()), -1);

  std::vector<int> order(phases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int operation) { return phases[operation]; });
  std::vector<int> segment_of(phases.size());
  for (const int operation : order) {
    int& segment = segment_of_component[component[operation]];
    if (segment < 0) {
      segment = static_cast<int>(plan.segments.size());
      plan.segments.emplace_back();
    }
    plan.segments[segment].operations.push_back(operation);
    plan.segments[segment].nanoseconds += plan.operations[operation].nanoseconds;
    segment_of[operation] = segment;
  }
  connect(plan, dependencies, segment_of);
}

}  // namespace weft::engine
