// A node type's declared example, as a graph that can be computed.
#pragma once

#include "engine/runtime/program.hpp"

namespace weft::engine {

/// A node breaks a promise of the ABI.
struct Fault : std::runtime_error {
  template <class... Parts>
  explicit Fault(const std::string& first, const Parts&... rest) : std::runtime_error(text(first, rest...)) {}
};

/// What examples run with. Use it within Workers::enter.
struct Workshop {
  const Registry& registry;
  Workers& workers;
  /// Where the files are that examples name.
  std::filesystem::path samples;
};

class Example {
 public:
  /// With `size` as $n. Throws Fault or PipelineError for an example that is missing or wrong.
  Example(const Workshop& workshop, const NodeType& type, std::int64_t size,
          const std::vector<Override>& overrides = {});

  Model& model() const { return *model_; }
  /// The nodes that have the type; never empty.
  const std::vector<int>& subjects() const { return subjects_; }

  /// Asks for the connected inputs of `node`, in order.
  Request inputs_request(int node, bool training) const;
  /// Asks for the loss of `optimizer`, and for the gradients of all weights.
  Request descent_request(int optimizer) const;
  /// Compiles the request, and runs it once.
  std::unique_ptr<Program> run(const Request& request) const;
  /// Runs the writers whose inputs `program` has computed, and returns what they make by name.
  std::map<std::string, std::string> products_of(const Program& program) const;

 private:
  std::unique_ptr<Model> model_;
  std::vector<int> subjects_;
};

}  // namespace weft::engine
