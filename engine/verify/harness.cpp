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

void check_example(const Workshop& workshop, const NodeType& type, std::int64_t size, const std::string& variation,
                   const Announce& announce, Coverage& coverage) {
  const auto with_size = [&](std::string_view activity) {
    announce(text(activity, ", n = ", size, variation.empty() ? "" : ", ", variation));
  };
  with_size("its example");
  std::vector<Override> overrides;
  if (!variation.empty()) overrides.push_back(parse_override(variation));
  const Twins twins{Example(workshop, type, size, overrides), Example(workshop, type, size, overrides)};
  const std::int32_t role = type.table.role;
  for (const int node : twins[0].subjects()) {
    if (role == WEFT_CONSTANT) check_constant(twins, node);
    if (role == WEFT_WRITER) check_writer(twins, node);
    if (role == WEFT_OPTIMIZER) check_optimizer(twins, node);
    if (role == WEFT_COMPUTE || role == WEFT_VARYING) check_modes(twins, node, with_size, coverage);
  }
}

/// Each other value of each flag and choice of `node`, as --set takes it.
std::vector<std::string> variations_of(const Node& node) {
  std::vector<std::string> variations;
  for (std::size_t index = 0; index < node.type->parameters.size(); ++index) {
    const weft_parameter& parameter = node.type->parameters[index];
    const Setting& setting = (*node.settings)[index];
    const std::string target = text(node.name.substr(0, node.name.find('[')), '.', parameter.name, '=');
    if (parameter.type == WEFT_FLAG) variations.push_back(target + (setting.integer != 0 ? "false" : "true"));
    if (parameter.type != WEFT_CHOICE) continue;
    for (const std::string& choice : strings_of(parameter.choices)) {
      if (choice != setting.text) variations.push_back(text(target, '"', choice, '"'));
    }
  }
  return variations;
}

std::string checks_of(const NodeType& type, const Coverage& coverage) {
  if (type.table.role == WEFT_CONSTANT) return "bounds, determinism";
  if (type.table.role == WEFT_WRITER) return "writes, determinism";
  if (type.table.role == WEFT_OPTIMIZER) return "bounds, determinism, descent";
  if (type.table.backward != nullptr && coverage.gradients == 0) {
    throw Fault("gradient: it has a backward function, but nothing in its example can have a gradient");
  }
  return text("shapes, bounds, determinism", coverage.sharded ? ", independence" : "",
              coverage.gradients > 0 ? text(", ", coverage.gradients, " gradients") : "");
}

}  // namespace

std::string verify(const Workshop& workshop, const NodeType& type, const Announce& announce) {
  Coverage coverage;
  const std::vector<std::int64_t> sizes = sizes_of(type.table);
  for (const std::int64_t size : sizes) check_example(workshop, type, size, "", announce, coverage);
  const Example example(workshop, type, sizes[0]);
  int varied = 0;
  for (const std::string& variation : variations_of(example.model().graph.nodes[example.subjects().back()])) {
    try {
      check_example(workshop, type, sizes.back(), variation, announce, coverage);
      ++varied;
    } catch (const PipelineError&) {
      // This value does not go with the rest of the example, and the node says so.
    }
  }
  return checks_of(type, coverage) + (varied > 0 ? text("; ", varied + 1, " settings") : "");
}

}  // namespace weft::engine
