#include "tests/support/probe.hpp"

#include "engine/runtime/program.hpp"
#include "tests/support/engine.hpp"

namespace weft::testing {

Json constant(const Tensor& tensor, bool integers) {
  return {{"type", "core.constant"}, {"values", tensor.data}, {"shape", tensor.shape}, {"integers", integers}};
}

struct Probe::State {
  engine::Request request() const { return {.training = options.training, .split = options.split}; }

  std::unique_ptr<engine::Program> run(const engine::Request& wanted) {
    std::unique_ptr<engine::Program> program;
    workers.enter([&] {
      program = std::make_unique<engine::Program>(engine::compile(*model, wanted), workers);
      program->run();
    });
    return program;
  }

  /// Weights come to exist when a plan first needs them.
  void create_weights(const std::vector<engine::Port>& ports) {
    engine::Request wanted = request();
    wanted.outputs = ports;
    workers.enter([&] { engine::compile(*model, wanted); });
  }

  ProbeOptions options;
  engine::Workers workers{2};
  std::unique_ptr<engine::Model> model;
};

Probe::Probe(const Json& nodes, const ProbeOptions& options) : state_(new State{options}) {
  state_->workers.enter([&] { state_->model = model_of(nodes, state_->workers, options.seed, options.subgraphs); });
}

Probe::~Probe() = default;

void Probe::set_weight(const std::string& name, const Tensor& value) {
  state_->create_weights({port_of(*state_->model, name.substr(0, name.find('.')))});
  for (const auto& [known, tensor] : state_->model->stored_tensors()) {
    if (known != name) continue;
    if (Shape(tensor).size() != std::ssize(value.data) || tensor.type != WEFT_F32) {
      throw std::logic_error(text(name, " is ", engine::summary_of(tensor), ", not ", value.data.size(), " floats"));
    }
    std::ranges::transform(value.data, static_cast<float*>(tensor.data),
                           [](double one) { return static_cast<float>(one); });
    return;
  }
  throw std::logic_error("there is no weight " + name);
}

Tensors Probe::weights() {
  std::vector<engine::Port> ports;
  for (int node = 0; node < std::ssize(state_->model->graph.nodes); ++node) {
    if (!state_->model->graph.nodes[node].output_types.empty()) ports.push_back({node, 0});
  }
  state_->create_weights(ports);
  Tensors all;
  for (const auto& [name, tensor] : state_->model->stored_tensors()) all[name] = tensor_of(tensor);
  return all;
}

Tensor Probe::value(const std::string& port, const std::string& field) {
  engine::Request request = state_->request();
  request.outputs = {port_of(*state_->model, port)};
  const auto program = state_->run(request);
  const weft_value& found = program->output(0);
  if (field.empty()) return tensor_of(found);
  for (const weft_value& one : std::span(found.fields, found.field_count)) {
    if (field == one.name) return tensor_of(one);
  }
  throw std::logic_error(text("no field ", field, " in ", engine::summary_of(found)));
}

Tensors Probe::gradients(const Tensors& seeds, const std::vector<std::string>& ports) {
  engine::Request sources = state_->request();
  for (const std::string& port : ports) sources.outputs.push_back(port_of(*state_->model, port));
  const auto values = state_->run(sources);

  engine::Request request = state_->request();
  request.gradients = sources.outputs;
  request.trains = [](const engine::Node&) { return true; };
  for (std::size_t index = 0; index < ports.size(); ++index) {
    const engine::Port port = sources.outputs[index];
    if (values->plan().inference.is_constant(port)) request.feeds.push_back({port, values->output(index), true});
  }
  for (const auto& [port, seed] : seeds) {
    engine::Objective& objective = request.objectives.emplace_back(engine::Objective{port_of(*state_->model, port)});
    objective.seed.assign(seed.data.begin(), seed.data.end());
  }
  const auto program = state_->run(request);
  Tensors all;
  for (std::size_t index = 0; index < ports.size(); ++index) all[ports[index]] = tensor_of(program->gradient(index));
  for (std::size_t index = 0; index < program->weight_gradients().size(); ++index) {
    all[program->plan().weight_gradients[index].name] = tensor_of(program->weight_gradients()[index]);
  }
  return all;
}

}  // namespace weft::testing
