#include "engine/verify/example.hpp"

namespace weft::engine {

Example::Example(const Workshop& workshop, const NodeType& type, std::int64_t size) {
  if (type.table.example == nullptr) throw Fault("it declares no example");
  const auto source = std::make_shared<Source>(
      Source{"example of " + type.name,
             text(R"({"weft": 1, "vars": {"n": )", size, R"(}, "stages": [], "nodes":)", '\n', type.table.example, '}'),
             workshop.samples});
  Diagnostics diagnostics;
  Pipeline pipeline = read_pipeline(source, {}, workshop.registry, diagnostics);
  model_ = std::make_unique<Model>(pipeline, workshop.registry, workshop.workers, 0, diagnostics);
  diagnostics.throw_if_any();
  for (const int node : model_->graph.order) {
    if (model_->graph.nodes[node].type == &type) subjects_.push_back(node);
  }
  if (subjects_.empty()) throw Fault("its example does not use it");
}

Request Example::inputs_request(int node, bool training) const {
  Request request{.training = training, .split = "train", .optimise = false};
  for (const Port source : model_->graph.nodes[node].sources) {
    if (source) request.outputs.push_back(source);
  }
  return request;
}

std::unique_ptr<Program> Example::run(const Request& request) const {
  auto program = std::make_unique<Program>(compile(*model_, request), model_->environment.workers);
  program->run();
  return program;
}

}  // namespace weft::engine
