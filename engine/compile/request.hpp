// What a plan is asked to compute.
#pragma once

#include <functional>

#include "engine/compile/graph.hpp"

namespace weft::engine {

/// A value, which the caller keeps alive, that stands in for a port.
struct Feed {
  Port port;
  weft_value value;
  /// Its elements may change between steps, so nothing that depends on it is hoisted.
  bool variable = false;
};

/// The plan differentiates the sum over its objectives of <seed, value>.
struct Objective {
  Port port;
  std::vector<float> seed{1};
};

struct Request {
  std::vector<Port> outputs;
  /// Their inputs are computed and their shape rules checked. The caller runs them.
  std::vector<int> writers;
  std::vector<Objective> objectives;
  /// Gradients are wanted at these ports, and at the weights of each node that `trains` accepts.
  std::vector<Port> gradients;
  std::function<bool(const Node&)> trains;
  std::vector<Feed> feeds;
  bool training = false;
  std::string split;
  /// 0 leaves the size of the batch to the node that deals it out.
  std::int64_t batch = 0;
  /// Hoists only the sources, and what constant nodes need: for timing a graph without weights.
  bool recompute = false;
  /// Without it, each node runs alone on whole values, in order, and no memory is used twice.
  bool optimise = true;
};

}  // namespace weft::engine
