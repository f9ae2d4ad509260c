#include "tests/support/engine.hpp"

#include "engine/runtime/program.hpp"
#include "tests/support/files.hpp"

namespace weft::testing {

const engine::Registry& built_plugins() {
  static const engine::Registry registry({build_path("lib/weft")});
  return registry;
}

std::shared_ptr<const engine::Source> source_of(const std::string& text) {
  return std::make_shared<engine::Source>(engine::Source{"test.json", text});
}

std::unique_ptr<engine::Model> model_of(const Json& nodes, engine::Workers& workers, std::uint64_t seed,
                                        const Json& subgraphs) {
  engine::Diagnostics diagnostics;
  const Json document{{"weft", 1}, {"subgraphs", subgraphs}, {"nodes", nodes}, {"stages", Json::array()}};
  engine::Pipeline pipeline = engine::read_pipeline(source_of(document.dump()), {}, built_plugins(), diagnostics);
  auto model = std::make_unique<engine::Model>(pipeline, built_plugins(), workers, seed, diagnostics);
  diagnostics.throw_if_any();
  return model;
}

engine::Port port_of(const engine::Model& model, const std::string& name) {
  return model.graph.find_port(engine::reference_to({.kind = engine::Json::Kind::text, .text = name}));
}

Tensor tensor_of(const weft_value& tensor) {
  if (tensor.type == WEFT_RECORD || tensor.type == WEFT_ABSENT)
    throw std::logic_error("not a tensor: " + engine::summary_of(tensor));
  Tensor copy{{tensor.shape, tensor.shape + tensor.rank}};
  weft_value element = tensor;
  for (Index index = 0, count = Shape(tensor).size(); index < count; ++index) {
    element.data = static_cast<std::byte*>(tensor.data) + index * element_bytes(tensor.type);
    copy.data.push_back(engine::scalar_of(element));
  }
  return copy;
}

}  // namespace weft::testing
