// Times a node alone, on one core, from its declared example.
#pragma once

#include "engine/verify/example.hpp"

namespace weft::engine {

struct Timing {
  /// `forward` includes `prepare`, and `backward` its adjoint. 0 for a node without a gradient.
  double forward_seconds = 0;
  double backward_seconds = 0;
  /// What `forward` cannot avoid: one pass over the tensors that change, and one use of each weight for each item.
  /// Both are 0 for a node that runs only once.
  double bytes = 0;
  double flops = 0;
  /// The same for `backward`.
  double backward_bytes = 0;
};

Timing time_node(const Workshop& workshop, const NodeType& type, std::int64_t size);

}  // namespace weft::engine
