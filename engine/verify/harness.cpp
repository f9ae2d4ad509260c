#include "engine/verify/harness.hpp"

namespace weft::engine {
namespace {

/// The declared size, and an odd one that fills whole vectors and leaves a rest.
std::vector<std::int64_t> sizes_of(const weft_node& table) {
  const std::int64_t longer = std::min(2 * table.example_small + 27, table.example_large);
  if (longer <= table.example_small) return {table.example_small};
  return {table.example_small, longer};
}

void check_modes(const Twins& twins, int node, const Announce& announce, Coverage& coverage) {
  for (const Mode mode : {Mode{false, false}, Mode{false, true}, Mode{true, false}, Mode{true, true}}) {
    const auto with_mode = [&](std::string_view activity) {
      announce(text(activity, mode.training ? ", training" : ", evaluating",
                    mode.loose ? ", with every input varying that the shape rule allows to" : ""));
    };
    check_computation(twins, node, mode, with_mode, coverage);
  }
}

}  // namespace

std::string verify(const Workshop& workshop, const NodeType& type, const Announce& announce) {
  const std::int32_t role = type.table.role;
  Coverage coverage;
  for (const std::int64_t size : sizes_of(type.table)) {
    const auto with_size = [&](std::string_view activity) { announce(text(activity, ", n = ", size)); };
    with_size("its example");
    const Twins twins{Example(workshop, type, size), Example(workshop, type, size)};
    for (const int node : twins[0].subjects()) {
      if (role == WEFT_CONSTANT) check_constant(twins, node);
      if (role == WEFT_WRITER) check_writer(twins, node);
      if (role == WEFT_OPTIMIZER) check_optimizer(twins, node);
      if (role == WEFT_COMPUTE || role == WEFT_VARYING) check_modes(twins, node, with_size, coverage);
    }
  }
  if (role == WEFT_CONSTANT) return "bounds, determinism";
  if (role == WEFT_WRITER) return "writes, determinism";
  if (role == WEFT_OPTIMIZER) return "bounds, determinism, descent";
  if (type.table.backward != nullptr && coverage.gradients == 0) {
    throw Fault("gradient: it has a backward function, but nothing in its example can have a gradient");
  }
  return text("shapes, bounds, determinism", coverage.sharded ? ", independence" : "",
              coverage.gradients > 0 ? text(", ", coverage.gradients, " gradients") : "");
}

}  // namespace weft::engine
