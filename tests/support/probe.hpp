// Evaluates and differentiates a few nodes through the real engine and the built plugins.
#pragma once

#include <memory>

#include "tests/support/reference.hpp"

namespace weft::testing {

/// A core.constant node that holds `tensor`.
Json constant(const Tensor& tensor, bool integers = false);

struct ProbeOptions {
  std::string split;
  bool training = false;
  std::uint64_t seed = 0;
  Json subgraphs = Json::object();
};

/// Every method throws what the engine throws, with the message that a user would see.
class Probe {
 public:
  /// `nodes` is the "nodes" object of a pipeline. Paths are relative to the current folder.
  explicit Probe(const Json& nodes, const ProbeOptions& options = {});
  ~Probe();

  /// `name` is "node.weight". Only the number of elements must match.
  void set_weight(const std::string& name, const Tensor& value);
  /// All weights and state tensors by name.
  Tensors weights();

  /// The value at "node" or "node.port"; for a record, one of its fields.
  Tensor value(const std::string& port, const std::string& field = "");

  /// The gradient of the sum of <seed, value at its port>: at each of `ports`, and at every weight.
  Tensors gradients(const Tensors& seeds, const std::vector<std::string>& ports = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::testing
