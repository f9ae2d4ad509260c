#include "engine/pipeline/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::engine {

Reference reference_to(const Json& port, const std::string& scope) {
  if (!port.is(Json::Kind::text)) {
    throw PipelineError(port.place, R"(a port is written "node" or "node.output", not )" + port.dump().substr(0, 40));
  }
  const std::size_t dot = port.text.find('.');
  return {scope + port.text.substr(0, dot), dot == std::string::npos ? "" : port.text.substr(dot + 1), port.place};
}

std::vector<InputSpec> read_inputs(const Json& node, const std::vector<weft_port>& ports, const std::string& scope) {
  const bool variadic = !ports.empty() && (ports.back().flags & WEFT_PORT_VARIADIC) != 0;
  std::vector<std::string> names;
  std::vector<InputSpec> inputs;
  for (const weft_port& port : ports) {
    names.emplace_back(port.name);
    if (!variadic || &port != &ports.back()) inputs.push_back({port.name});
  }
  const std::size_t fixed = inputs.size();
  const Json* written = node.find("in");
  if (written != nullptr && written->is(Json::Kind::object)) {
    for (const Json& member : written->items) {
      const std::size_t port = std::ranges::find(names, member.key) - names.begin();
      if (port >= fixed && !variadic) throw PipelineError(member.key_place, unknown("input", member.key, names));
      for (const Json* source : member.as_list()) {
        if (port < fixed) {
          inputs[port].source = reference_to(member, scope);
        } else {
          inputs.push_back({source == &member ? member.key : source->text, reference_to(*source, scope)});
        }
      }
    }
  } else if (written != nullptr) {
    std::size_t port = 0;
    for (const Json* source : written->as_list()) {
      if (port >= fixed && !variadic) {
        throw PipelineError(source->place,
                            fmt::format("too many inputs: it takes {}", fixed == 0 ? "none" : std::to_string(fixed)));
      }
      if (port >= fixed) inputs.push_back({source->text});
      inputs[port++].source = reference_to(*source, scope);
    }
  }
  for (std::size_t port = 0; port < ports.size(); ++port) {
    if ((port < inputs.size() && inputs[port].source) || (ports[port].flags & WEFT_PORT_OPTIONAL) != 0) continue;
    throw PipelineError(written != nullptr ? written->key_place : node.key_place,
                        fmt::format("the input \"{}\" is not connected", ports[port].name));
  }
  return inputs;
}

}  // namespace weft::engine
