// The engine's side of the ABI: the services that nodes call.
#pragma once

#include <mutex>
#include <optional>

#include "engine/plugin/registry.hpp"
#include "engine/plugin/value.hpp"
#include "engine/plugin/workers.hpp"

namespace weft::engine {

/// Where a writer's results go. Each function may throw.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write_file(const std::string& name, std::string_view bytes) = 0;
  virtual void figure(const std::string& title, const std::string& media_type, std::string_view bytes) = 0;
  virtual void metric(const std::string& name, double value) = 0;
  virtual weft_values evaluate(int parameter, weft_values from) = 0;
};

/// What a shape rule declares.
struct Declared {
  std::vector<Value> outputs;
  Value weights, state, prepared;
};

struct Failure {
  weft_status status = WEFT_FAILED;
  std::string parameter;
  std::string message;
  /// Set if the engine itself threw while it served the node, so that the error keeps its own place.
  std::exception_ptr nested;
};

const weft_host& host_table();

/// The node that this thread is in, or null; for a crash handler.
extern constinit thread_local const weft_context* running_node;

}  // namespace weft::engine

/// What the host knows about the instance that calls it.
struct weft_context {
  std::string node;
  const weft::engine::NodeType* type = nullptr;
  weft::engine::Workers* workers = nullptr;
  std::function<void(bool warning, const std::string& message)> notice;
  /// Each is set only during the calls that may use it.
  weft::engine::Declared* declared = nullptr;
  std::vector<weft::engine::Value>* made = nullptr;
  weft::engine::Sink* sink = nullptr;

  /// Several shards may fail at once; the first counts.
  std::mutex failure_mutex;
  std::optional<weft::engine::Failure> failure;
};
