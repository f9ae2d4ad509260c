// A pipeline with its vars, repeats and subgraphs expanded. Ports are still names; compile/ links them.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "engine/pipeline/json.hpp"
#include "engine/plugin/registry.hpp"

namespace weft::engine {

inline constexpr std::int64_t node_limit = 100'000;

/// "node" or "node.port", the node by its full name.
struct Reference {
  std::string node;
  std::string port;
  Place place;
};

/// Reads a port's name as written within the subgraph instance `scope` ("" or "outer/").
Reference reference_to(const Json& port, const std::string& scope = "");

/// A parameter's checked value.
struct Setting {
  /// Whether it has a value, and whether that is the pipeline's own rather than the default.
  bool given = false, written = false;
  std::int64_t integer = 0;
  double number = 0;
  std::string text;
  std::vector<double> numbers;
  std::vector<std::string> texts;
  /// The ends of a function.
  std::vector<Reference> from, to;
  Place place;
};

struct InputSpec {
  /// The port's name, or a variadic input's own.
  std::string label;
  /// Absent for an optional port that is not connected.
  std::optional<Reference> source;
};

struct NodeSpec {
  std::string name;
  /// Null if the node has a fault, which is then among the diagnostics.
  const NodeType* type = nullptr;
  Place place;
  /// One per port, and then the further values of a variadic port.
  std::vector<InputSpec> inputs;
  /// One per parameter. Copies share them.
  std::shared_ptr<const std::vector<Setting>> settings;
  /// The node whose weights it uses: itself, unless it shares.
  Reference owner;
  bool frozen = false;
  /// The nodes that an optimizer trains; empty for all.
  std::vector<Reference> trains;
};

/// A name that stands for other nodes' ports: a repeat, a subgraph or a subgraph's input.
struct Alias {
  /// By the outputs' names. One nameless entry passes any port's name on to its node.
  std::vector<std::pair<std::string, Reference>> outputs;
};

struct Metric {
  std::string name;
  Reference port;
};

struct StageSpec {
  enum class Kind { train, evaluate, run, load };

  Kind kind = Kind::run;
  Place place;
  /// The optimizers, the writers, or the nodes to load.
  std::vector<Reference> nodes;
  std::vector<Metric> metrics;
  std::string split;
  std::string validation_split;
  std::int64_t epochs = 1;
  std::int64_t validate_every = 1;
  /// "loss", a metric's name, or empty.
  std::string keep_best;
  bool greater_is_better = false;
  /// 0 for no early stop.
  std::int64_t patience = 0;
  std::vector<Reference> freeze;
  std::filesystem::path file;
};

struct Pipeline {
  std::shared_ptr<const Source> source;
  std::string description;
  /// Each member is a var with the value that counts.
  std::vector<Json> vars;
  std::vector<NodeSpec> nodes;
  std::unordered_map<std::string, Alias> aliases;
  std::vector<StageSpec> stages;
  /// With the overrides put in and paths made absolute, so that it runs again from anywhere.
  std::string json;
};

/// A new value for a var or a "node.parameter". It is taken as it is, without expansion.
struct Override {
  std::string name;
  Json value;
};

/// Reads "NAME=VALUE" as --set takes it.
Override parse_override(const std::string& assignment);

/// Faults of single nodes and stages go to `diagnostics`; one that spoils the whole file is thrown.
Pipeline read_pipeline(const std::shared_ptr<const Source>& source, const std::vector<Override>& overrides,
                       const Registry& registry, Diagnostics& diagnostics);

}  // namespace weft::engine
