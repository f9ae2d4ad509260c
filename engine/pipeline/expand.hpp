// Turns the "nodes" of a pipeline, with their repeats and subgraphs, into a flat list.
#pragma once

#include "engine/pipeline/settings.hpp"
#include "engine/pipeline/vars.hpp"

namespace weft::engine {

using Subgraphs = std::map<std::string, Json>;

/// The members of a "vars" object with their values: those in `given` as they are, the others expanded.
std::vector<Json> evaluate_vars(const Json* declared, const Vars& given, Allowance& allowance);
Vars by_name(const std::vector<Json>& vars);

struct Expansion {
  const Registry& registry;
  const Subgraphs& subgraphs;
  PathLog& paths;
  Diagnostics& diagnostics;
  Allowance& allowance;
};

/// Adds to `pipeline.nodes` and `pipeline.aliases`. Throws TooLarge.
void expand_nodes(const Json& nodes, const Vars& vars, const Expansion& expansion, Pipeline& pipeline);

}  // namespace weft::engine
