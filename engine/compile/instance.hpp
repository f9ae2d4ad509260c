// One node, created in its plugin for one set of shapes.
#pragma once

#include "engine/compile/graph.hpp"
#include "engine/compile/notices.hpp"
#include "engine/plugin/host.hpp"

namespace weft::engine {

class Trace;

/// What all instances of one run share.
struct Environment {
  Workers& workers;
  std::uint64_t seed = 0;
  Notices notices;
  /// Null unless calls are timed.
  Trace* trace = nullptr;
};

/// A node failed for a reason other than bad input (exit status 1).
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The result of a shape rule.
struct Planned : Declared {
  weft_plan plan{};
  std::vector<std::int32_t> input_axes;
};

/// Functions throw PipelineError for bad input and RunError for any other failure. Call them within Workers::enter.
class Instance {
 public:
  Instance(const Node& node, Environment& environment);
  Instance(const Instance&) = delete;
  ~Instance();

  const Node& node() const { return node_; }
  const weft_node& table() const { return node_.type->table; }
  void* handle() const { return handle_; }
  Trace* trace() const { return environment_.trace; }

  /// A call without values, at the zero clock.
  weft_call blank_call();
  /// The key of the random numbers of the node called `name`.
  std::uint64_t random_key(std::string_view name) const;

  /// Runs the shape rule on the clock, inputs and (for an optimizer) weights of `call`.
  Planned plan(weft_call call, std::int64_t batch = 0);
  /// Runs one of the node's functions, which may be null, on this thread.
  void invoke(weft_function function, weft_call call);
  /// Runs `forward` of a constant node.
  std::vector<Value> make(const weft_call& call);
  /// Runs `forward` of a writer.
  void write(const weft_call& call, Sink& sink);

  /// Throws what the node recorded when it returned `status`.
  [[noreturn]] void raise(weft_status status);

 private:
  std::vector<Value> empty_outputs() const;
  void require_outputs(const std::vector<Value>& outputs);
  template <class Function>
  void enter(weft_call& call, const char* phase, const Function& function);

  const Node& node_;
  Environment& environment_;
  weft_context context_;
  std::vector<weft_argument> arguments_;
  std::vector<std::vector<const char*>> texts_;
  void* handle_ = nullptr;
};

inline weft_values list_of(const std::vector<weft_value>& values) { return {values.data(), std::ssize(values)}; }

}  // namespace weft::engine
