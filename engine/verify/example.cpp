#include "engine/verify/example.hpp"

#include <weft/support/file.hpp>

#include "engine/runtime/writers.hpp"

namespace weft::engine {
namespace {
namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "weft-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

}  // namespace

Example::Example(const Workshop& workshop, const NodeType& type, std::int64_t size,
                 const std::vector<Override>& overrides) {
  if (type.table.example == nullptr) throw Fault("it declares no example");
  const auto source = std::make_shared<Source>(
      Source{"example of " + type.name,
             text(R"({"weft": 1, "vars": {"n": )", size, R"(}, "stages": [], "nodes":)", '\n', type.table.example, '}'),
             workshop.samples});
  Diagnostics diagnostics;
  Pipeline pipeline = read_pipeline(source, overrides, workshop.registry, diagnostics);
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

Request Example::descent_request(int optimizer) const {
  Request request = inputs_request(optimizer, true);
  request.objectives = {{request.outputs.at(0)}};
  request.trains = [](const Node&) { return true; };
  return request;
}

std::map<std::string, std::string> Example::products_of(const Program& program) const {
  const TemporaryFolder folder;
  Outcome outcome;
  run_writers(*model_, program, folder.path, outcome);
  std::map<std::string, std::string> products;
  for (const std::string& name : outcome.files) products["the file " + name] = read_file(folder.path / name);
  for (const Figure& figure : outcome.figures) products["the figure " + figure.title] += figure.bytes;
  for (const auto& [name, value] : outcome.metrics) products["the metric " + name] = text(value);
  return products;
}

std::unique_ptr<Program> Example::run(const Request& request) const {
  auto program = std::make_unique<Program>(compile(*model_, request), model_->environment.workers);
  program->run();
  return program;
}

}  // namespace weft::engine
