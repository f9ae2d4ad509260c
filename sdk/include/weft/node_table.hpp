// Turns a Declaration into the ABI's tables. Node authors do not use this directly.
#pragma once

#include <weft/shapes.hpp>

namespace weft::detail {

inline std::vector<const weft_node*>& registered_nodes() {
  static std::vector<const weft_node*> nodes{nullptr};
  return nodes;
}

/// Owns everything that one weft_node points to.
struct NodeTable {
  [[gnu::cold]] NodeTable(const char* name, void (*declare)(Declaration&), const weft_node& functions)
      : node(functions) {
    declare(declaration);
    node.size = sizeof(weft_node);
    node.name = name;
    node.role = declaration.role;
    node.summary = declaration.summary_text;
    node.inputs = list(declaration.inputs, inputs);
    node.outputs = list(declaration.outputs, outputs);
    node.example = declaration.example_nodes;
    node.example_small = declaration.example_small;
    node.example_large = declaration.example_large;
    node.converts = declaration.converted_record;
    for (ParameterDeclaration& one : declaration.parameters) {
      one.choices.push_back(nullptr);
      one.refusals.push_back(nullptr);
      const char* default_json = one.default_json.empty() ? nullptr : one.default_json.c_str();
      parameters.push_back(&parameter_storage.emplace_back(
          weft_parameter{sizeof(weft_parameter), one.type, one.name, one.summary, default_json, one.minimum,
                         one.maximum, one.choices.data(), one.refusals.data()}));
    }
    parameters.push_back(nullptr);
    node.parameters = parameters.data();
    registered_nodes().insert(registered_nodes().end() - 1, &node);
  }

  [[gnu::cold]] const weft_port* const* list(const std::deque<PortDeclaration>& declared,
                                             std::vector<const weft_port*>& ports) {
    for (const PortDeclaration& one : declared) {
      const char* shape = one.extents ? spellings.emplace_back(spell(*one.extents)).c_str() : nullptr;
      ports.push_back(
          &port_storage.emplace_back(weft_port{sizeof(weft_port), one.flags, one.name, one.summary, one.type, shape}));
    }
    ports.push_back(nullptr);
    return ports.data();
  }

  Declaration declaration;
  weft_node node;
  std::deque<std::string> spellings;
  std::deque<weft_port> port_storage;
  std::deque<weft_parameter> parameter_storage;
  std::vector<const weft_port*> inputs, outputs;
  std::vector<const weft_parameter*> parameters;
};

/// Reports the exception in flight to the host.
[[gnu::cold]] inline weft_status report_exception(const weft_call* call) {
  try {
    throw;
  } catch (const HostFailure&) {
    return WEFT_FAILED;
  } catch (const ParameterError& error) {
    return call->host->fail(call, WEFT_BAD_INPUT, error.parameter.c_str(), error.what());
  } catch (const InputError& error) {
    return call->host->fail(call, WEFT_BAD_INPUT, nullptr, error.what());
  } catch (const std::bad_alloc&) {
    return call->host->fail(call, WEFT_FAILED, nullptr, "out of memory");
  } catch (const std::exception& error) {
    return call->host->fail(call, WEFT_FAILED, nullptr, error.what());
  } catch (...) {
    return call->host->fail(call, WEFT_FAILED, nullptr, "an exception of unknown type");
  }
}

[[gnu::cold]] inline void fill(MutableView tensor, Init init, Random random) {
  if (init.kind == Init::constant_value && init.value == 0) return;
  if (init.kind == Init::glorot_value) {
    init = Init::uniform(std::sqrt(6.0 / static_cast<double>(tensor.matrix().rows() + tensor.matrix().cols())));
  }
  for (Index index = 0; index < tensor.size(); ++index) {
    const double value = init.kind == Init::uniform_value  ? random.uniform(-init.value, init.value)
                         : init.kind == Init::normal_value ? init.value * random.normal()
                                                           : init.value;
    if (tensor.type() == f64) {
      tensor.data<double>()[index] = value;
    } else if (tensor.type() == i32) {
      tensor.data<std::int32_t>()[index] = static_cast<std::int32_t>(value);
    } else {
      tensor.data()[index] = static_cast<float>(value);
    }
  }
}

[[gnu::cold]] inline void fill_declared(const Call& call, const std::vector<Shapes::Tensor>& tensors) {
  Index weights = 0;
  Index states = 0;
  for (const Shapes::Tensor& tensor : tensors) {
    // Counting down from the last stream leaves the first ones to the node's own `initialize`.
    const Random random = call.random().stream(~static_cast<std::uint64_t>(weights + states));
    if (tensor.kind == WEFT_WEIGHT) fill(call.get<NewWeight>(weights++), tensor.init, random);
    if (tensor.kind == WEFT_STATE) fill(call.get<State>(states++), tensor.init, random);
  }
}

}  // namespace weft::detail

extern "C" [[gnu::used]] WEFT_EXPORT inline const weft_plugin* weft_plugin_entry() {
  static const weft_plugin plugin{sizeof(weft_plugin), WEFT_ABI_VERSION, weft::detail::registered_nodes().data()};
  return &plugin;
}
