// Constant nodes, writers and optimizers.
#include "engine/verify/checks.hpp"

namespace weft::engine {
namespace {

constexpr std::string_view not_repeatable = "determinism: in a second run, ";

/// Trains, and returns the weights and the optimizer's state.
Operands train(const Example& example, int node, Conditions conditions) {
  constexpr std::int64_t steps = 100;
  const Node& optimizer = example.model().graph.nodes[node];
  const std::unique_ptr<Program> program = example.run(example.descent_request(node));
  const double first_loss = scalar_of(program->output(0));
  std::vector<weft_value> trained;
  for (const WeightGradient& one : program->plan().weight_gradients) {
    trained.emplace_back(one.weight).name = one.name.c_str();
  }

  Instance instance(optimizer, example.model().environment);
  weft_call call = instance.blank_call();
  call.inputs = {&program->output(0), 1};
  call.weights = list_of(trained);
  const Planned planned = instance.plan(call);
  Operands operands;
  const auto invoke = [&](weft_function function, std::string_view name) {
    operands[inputs] = {operand_of(program->output(0), "input")};
    Sandbox sandbox(operands, {}, conditions);
    instance.invoke(function, sandbox.guard(call));
    sandbox.finish(name, {weights, state});
  };
  operands[weights] = operands_of(trained, "weight");
  operands[state] = operands_of(planned.state.tensors(), "state");
  invoke(instance.table().initialize, "initialize");
  weft_clock& clock = program->clock();
  call.clock = &clock;
  for (clock.steps = clock.epochs = steps; clock.step < steps; clock.epoch = ++clock.step) {
    operands[weight_gradients] = operands_of(program->weight_gradients(), "the gradient of weight");
    invoke(instance.table().forward, "forward");
    invoke(instance.table().end_epoch, "end_epoch");
    for (std::size_t index = 0; index < trained.size(); ++index) {
      std::ranges::copy(operands[weights][index].tensors[0].bytes, static_cast<std::byte*>(trained[index].data));
    }
    program->run();
  }
  if (const double loss = scalar_of(program->output(0)); !(loss < first_loss)) {
    throw Fault("descent: ", steps, " steps take the loss from ", first_loss, " to ", loss);
  }
  // The names in the operands end with the program, but their labels are all that is read from now on.
  return operands;
}

}  // namespace

void check_constant(const Twins& twins, int node) {
  std::array<Operands, 2> results;
  for (std::size_t run = 0; run < twins.size(); ++run) {
    const Subject subject(twins[run], node, {});
    Operands operands = subject.operands();
    Sandbox sandbox(operands, subject.whole(), contrary[run]);
    const std::vector<Value> made = subject.instance().make(sandbox.guard(subject.call()));
    sandbox.finish("forward", {});
    for (std::size_t port = 0; port < made.size(); ++port) {
      weft_value value = made[port].view();
      value.name = subject.instance().node().type->outputs[port].name;
      results[run][outputs].push_back(operand_of(value, "output"));
    }
  }
  require_same(results[0], results[1], {outputs}, 0, not_repeatable);
}

void check_writer(const Twins& twins, int node) {
  const Request request{.writers = {node}, .split = "train"};
  const std::map<std::string, std::string> first = twins[0].products_of(*twins[0].run(request));
  if (first.empty()) throw Fault("writer: it makes no file, figure or metric");
  std::map<std::string, std::string> second = twins[1].products_of(*twins[1].run(request));
  for (const auto& [name, bytes] : first) {
    if (second[name] != bytes) throw Fault("", not_repeatable, name, " differs");
  }
}

void check_optimizer(const Twins& twins, int node) {
  const Operands first = train(twins[0], node, contrary[0]);
  require_same(first, train(twins[1], node, contrary[1]), {weights, state}, 0, not_repeatable);
}

}  // namespace weft::engine
