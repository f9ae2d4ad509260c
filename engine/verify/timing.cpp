#include "engine/verify/timing.hpp"

#include "engine/runtime/optimizer.hpp"
#include "engine/verify/machine.hpp"
#include "engine/verify/subject.hpp"

namespace weft::engine {
namespace {

constexpr double budget = 0.015;

/// A constant that is not cut into items may be a table of which the node reads little.
double bytes_passed(Operands& operands, const std::vector<List>& lists) {
  double bytes = 0;
  for (const List list : lists) {
    for (const Tensor* tensor : tensors_of(operands[list])) {
      if (!tensor->constant || tensor->axis >= 0) bytes += static_cast<double>(tensor->bytes.size());
    }
  }
  return bytes;
}

Timing time_computation(const Example& example, int node) {
  const Subject subject(example, node, {.training = true, .loose = true});
  const weft_node& table = subject.table();
  Operands operands = subject.with_gradients(subject.operands());
  for (Tensor* seed : tensors_of(operands[output_gradients])) std::ranges::fill(seed->floats(), 1e-3F);
  const Sandbox sandbox(operands, subject.whole(), {});
  const weft_call call = sandbox.bind(subject.call());
  const auto time = [&](weft_function first, weft_function second) {
    return best_seconds(
        [&] {
          subject.instance().invoke(first, call);
          subject.instance().invoke(second, call);
        },
        budget);
  };
  Timing timing{.forward_seconds = time(table.prepare, table.forward),
                .bytes = bytes_passed(operands, {inputs, outputs, weights})};
  timing.flops = 2 * bytes_passed(operands, {weights}) / sizeof(float) * static_cast<double>(subject.items());
  if (table.backward == nullptr || bytes_passed(operands, {input_gradients, weight_gradients}) == 0) return timing;
  timing.backward_seconds = time(table.backward, table.prepare_backward);
  timing.backward_bytes = bytes_passed(operands, {output_gradients, input_gradients, weight_gradients});
  return timing;
}

Timing time_constant(const Example& example, int node) {
  const Subject subject(example, node, {});
  Operands operands = subject.operands();
  const Sandbox sandbox(operands, subject.whole(), {});
  return {best_seconds([&] { subject.instance().make(sandbox.bind(subject.call())); }, budget)};
}

Timing time_writer(const Example& example, int node) {
  const std::unique_ptr<Program> program = example.run({.writers = {node}, .split = "train"});
  return {best_seconds([&] { example.products_of(*program); }, budget)};
}

Timing time_optimizer(const Example& example, int node) {
  const std::unique_ptr<Program> program = example.run(example.descent_request(node));
  Optimizer optimizer(example.model().graph.nodes[node], program->plan(), example.model().environment);
  program->clock().steps = program->clock().epochs = 1;
  Timing timing{best_seconds([&] { optimizer.update(program->weight_gradients(), 1, program->clock()); }, budget)};
  for (const weft_value& gradient : program->weight_gradients())
    timing.bytes += 2 * static_cast<double>(bytes_of(gradient));
  for (const weft_value& state : optimizer.state().tensors()) timing.bytes += static_cast<double>(bytes_of(state));
  return timing;
}

}  // namespace

Timing time_node(const Workshop& workshop, const NodeType& type, std::int64_t size) {
  const Example example(workshop, type, size);
  const int node = example.subjects().back();
  if (type.table.role == WEFT_CONSTANT) return time_constant(example, node);
  if (type.table.role == WEFT_WRITER) return time_writer(example, node);
  return type.table.role == WEFT_OPTIMIZER ? time_optimizer(example, node) : time_computation(example, node);
}

}  // namespace weft::engine
