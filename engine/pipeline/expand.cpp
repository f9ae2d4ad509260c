#include "engine/pipeline/expand.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>
#include <weft/support/suggest.hpp>

#include <algorithm>

#include "engine/pipeline/inputs.hpp"

namespace weft::engine {
namespace {

/// Reporting a fault takes about as long as making this many bytes.
constexpr std::size_t fault_bytes = 32 << 10;

std::size_t footprint(const NodeSpec& spec) {
  std::size_t bytes = sizeof spec + spec.name.size() + spec.owner.node.size();
  for (const InputSpec& input : spec.inputs) {
    bytes +=
        sizeof input + input.label.size() + (input.source ? input.source->node.size() + input.source->port.size() : 0);
  }
  for (const Reference& trained : spec.trains) bytes += sizeof trained + trained.node.size();
  return bytes;
}

/// What the nodes of one subgraph instance have in common.
struct Scope {
  /// "" or "outer/".
  std::string prefix;
  /// The prefix of the instance whose weights these nodes use.
  Reference owner;
  bool frozen = false;
  int depth = 0;
};

class Expander {
 public:
  Expander(const Expansion& expansion, Pipeline& pipeline) : expansion_(expansion), pipeline_(pipeline) {}

  void expand_all(const Json& nodes, const Vars& vars, const Scope& scope) {
    for (const Json& node : nodes.members("nodes")) {
      const std::string name = scope.prefix + node.key;
      if (!expansion_.diagnostics.attempt(name, [&] { expand(in_scope(node, vars, scope), scope); })) {
        expansion_.allowance.spend(fault_bytes + name.size(), node.key_place);
        count(name, node.key_place);
        pipeline_.aliases.erase(name);
        pipeline_.nodes.push_back({.name = name, .place = node.key_place});
      }
    }
  }

 private:
  /// Any value within it may be a name, which then grows by the scope's.
  Json in_scope(const Json& written, const Vars& vars, const Scope& scope) const {
    Json value = substitute(written, vars, expansion_.allowance);
    const std::size_t names = footprint(value) / sizeof(Json);
    expansion_.allowance.spend(names * (scope.prefix.size() + scope.owner.node.size()), written.key_place);
    return value;
  }

  /// Counts subgraph instances too, since empty ones could multiply without bound.
  void count(const std::string& name, const Place& place) {
    if (++expanded_ <= 2 * node_limit && std::ssize(pipeline_.nodes) < node_limit) return;
    throw TooLarge{{place, name, fmt::format("a pipeline may expand to at most {} nodes", node_limit)}};
  }

  void expand(const Json& node, const Scope& scope) {
    if (node.is(Json::Kind::null)) return;
    if (node.key.empty() || node.key.find_first_of("./[]$") != std::string::npos) {
      throw PipelineError(node.key_place, "a node's name must not be empty or contain any of . / [ ] $");
    }
    const Json& type = node.expect(Json::Kind::object, node.key).at("type");
    NodeSpec spec{
        .name = scope.prefix + node.key, .place = node.key_place, .owner = scope.owner, .frozen = scope.frozen};
    spec.owner.node += node.key;
    if (const Json* share = node.find("share")) spec.owner = {scope.prefix + share->as_text("share"), "", share->place};
    if (const Json* frozen = node.find("frozen")) spec.frozen = frozen->as_flag("frozen") || scope.frozen;
    const auto subgraph = expansion_.subgraphs.find(type.as_text("type"));
    if (subgraph == expansion_.subgraphs.end()) {
      read_plugin_node(node, scope, spec);
      repeat(node, spec, [&](NodeSpec copy) { pipeline_.nodes.push_back(std::move(copy)); });
      return;
    }
    if (scope.depth == nesting_limit) {
      throw TooLarge{
          {type.place, "",
           fmt::format("subgraphs may nest at most {} deep; does \"{}\" use itself?", nesting_limit, type.text)}};
    }
    const Vars vars = subgraph_vars(node, subgraph->second);
    spec.inputs = read_inputs(node, subgraph_ports(subgraph->second), scope.prefix);
    repeat(node, spec, [&](const NodeSpec& copy) { instantiate(subgraph->second, copy, vars, scope.depth + 1); });
  }

  void read_plugin_node(const Json& node, const Scope& scope, NodeSpec& spec) {
    const Json& type = node.at("type");
    spec.type = expansion_.registry.find(type.text);
    if (spec.type == nullptr) {
      std::vector<std::string> names;
      for (const auto& [name, subgraph] : expansion_.subgraphs) names.push_back(name);
      const std::string advice = did_you_mean(type.text, names);
      throw PipelineError(type.place, advice.empty() ? expansion_.registry.explain_missing(type.text)
                                                     : "unknown node type " + in_quotes(type.text) + advice);
    }
    Diagnostics faults;
    faults.attempt("", [&] { spec.inputs = read_inputs(node, spec.type->inputs, scope.prefix); });
    faults.attempt("", [&] {
      spec.settings =
          std::make_shared<std::vector<Setting>>(read_settings(node, *spec.type, scope.prefix, expansion_.paths));
    });
    if (const Json* weights = node.find("weights")) {
      if (spec.type->table.role != WEFT_OPTIMIZER)
        faults.add(weights->key_place, "", "only an optimizer takes \"weights\"");
      for (const Json* name : weights->as_list()) spec.trains.push_back(reference_to(*name, scope.prefix));
    }
    faults.throw_if_any();
  }

  template <class Add>
  void repeat(const Json& node, const NodeSpec& spec, const Add& add) {
    const Json* written = node.find("repeat");
    count(spec.name, spec.place);
    if (written == nullptr) return add(spec);
    const std::int64_t copies = written->as_integer("repeat", 0, node_limit);
    if (spec.inputs.empty() || !spec.inputs[0].source) {
      throw PipelineError(written->key_place,
                          "\"repeat\" chains copies through their first input, and this node has none");
    }
    const std::size_t bytes = footprint(spec);
    Reference last = *spec.inputs[0].source;
    for (std::int64_t index = 0; index < copies; ++index) {
      NodeSpec copy = spec;
      copy.name += fmt::format("[{}]", index);
      copy.owner.node += fmt::format("[{}]", index);
      copy.inputs[0].source = last;
      last = {copy.name, "", written->place};
      count(spec.name, written->place);
      expansion_.allowance.spend(bytes, written->place);
      add(std::move(copy));
    }
    pipeline_.aliases[spec.name] = {{{"", last}}};
  }

  static std::vector<weft_port> subgraph_ports(const Json& subgraph) {
    std::vector<weft_port> ports;
    if (const Json* inputs = subgraph.find("inputs")) {
      for (const Json* input : inputs->as_list()) ports.push_back({.name = input->as_text("inputs").c_str()});
    }
    return ports;
  }

  Vars subgraph_vars(const Json& node, const Json& subgraph) const {
    const Json* declared = subgraph.find("vars");
    std::vector<std::string> names;
    if (declared != nullptr) std::ranges::transform(declared->members("vars"), std::back_inserter(names), &Json::key);
    Vars given;
    for (const Json& member : node.items) {
      if ((is_node_key(member.key) && member.key != "weights") || member.is(Json::Kind::null)) continue;
      if (std::ranges::count(names, member.key) == 0)
        throw PipelineError(member.key_place, unknown("parameter", member.key, names));
      given[member.key] = member;
    }
    return by_name(evaluate_vars(declared, given, expansion_.allowance));
  }

  void instantiate(const Json& subgraph, const NodeSpec& spec, const Vars& vars, int depth) {
    const Scope inner{spec.name + "/", {spec.owner.node + "/", "", spec.owner.place}, spec.frozen, depth};
    for (const InputSpec& input : spec.inputs) {
      if (const Json* clash = subgraph.at("nodes").find(input.label)) {
        throw PipelineError(clash->key_place,
                            in_quotes(input.label) + " names both an input and a node of the subgraph");
      }
      pipeline_.aliases[inner.prefix + input.label] = {{{"", *input.source}}};
    }
    expand_all(subgraph.at("nodes"), vars, inner);
    Alias alias;
    if (const Json* written = subgraph.find("outputs")) {
      const Json outputs = in_scope(*written, vars, inner);
      for (const Json& output : outputs.members("outputs"))
        alias.outputs.emplace_back(output.key, reference_to(output, inner.prefix));
    }
    pipeline_.aliases[spec.name] = std::move(alias);
  }

  const Expansion& expansion_;
  Pipeline& pipeline_;
  std::int64_t expanded_ = 0;
};

}  // namespace

std::vector<Json> evaluate_vars(const Json* declared, const Vars& given, Allowance& allowance) {
  std::vector<Json> values;
  if (declared == nullptr) return values;
  Vars earlier;
  for (const Json& var : declared->members("vars")) {
    if (!is_var_name(var.key)) {
      throw PipelineError(var.key_place, "a var's name is letters, digits and '_', and does not begin with a digit");
    }
    const auto replaced = given.find(var.key);
    earlier[var.key] =
        values.emplace_back(replaced != given.end() ? replaced->second : substitute(var, earlier, allowance));
  }
  return values;
}

Vars by_name(const std::vector<Json>& vars) {
  Vars named;
  for (const Json& var : vars) named[var.key] = var;
  return named;
}

void expand_nodes(const Json& nodes, const Vars& vars, const Expansion& expansion, Pipeline& pipeline) {
  Expander(expansion, pipeline).expand_all(nodes, vars, {});
}

}  // namespace weft::engine
