// Turns the reference cases' complexes and walks into nodes.
#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/probe.hpp"

namespace weft::testing {

using Lists = std::vector<std::vector<int>>;

inline std::vector<Case> cases(const std::string& op) { return reference_cases("simplicial", op); }

inline Json as_texts(const Lists& lists) {
  Json texts = Json::array();
  for (const std::vector<int>& list : lists) {
    std::string text;
    for (const int vertex : list) text += (text.empty() ? "" : " ") + std::to_string(vertex);
    texts.push_back(text);
  }
  return texts;
}

inline Json node(const std::string& type, const std::vector<std::string>& inputs, Json parameters = Json::object()) {
  parameters["type"] = type.find('.') == std::string::npos ? "simplicial." + type : type;
  if (!inputs.empty()) parameters["in"] = inputs;
  return parameters;
}

/// The node "complex".
inline Json with_complex(const Lists& simplices) {
  return {{"complex", node("complex", {}, {{"simplices", as_texts(simplices)}})}};
}
inline Json with_complex(const Case& one) { return with_complex(one.params["simplices"].get<Lists>()); }

/// Adds "walks", their "samples" in order, a "batch" of them all and its candidates "next".
inline Json with_samples(Json nodes, const Lists& walks) {
  nodes["walks"] = node("walks", {"complex"}, {{"listed", as_texts(walks)}});
  nodes["samples"] = node("samples", {"walks"}, {{"val", 0}, {"test", 0}});
  Tensor numbers{{std::ssize(walks)}};
  for (std::size_t walk = 0; walk < walks.size(); ++walk) numbers.data.push_back(static_cast<double>(walk));
  nodes["batch"] = constant(numbers, true);
  nodes["next"] = node("candidates", {"complex", "samples", "batch"});
  return nodes;
}

/// Adds "flow", the layers "layer", "scores" and "loss" on `domain`, which is "complex" or "crops".
inline Json with_network(Json nodes, const std::string& domain, Json layer, int hops) {
  nodes["crops"] = node("crop", {"complex", "samples"}, {{"hops", hops}});
  nodes["flow"] = node("flow", {domain, "samples", "batch"});
  layer["in"] = {"flow", domain, "batch"};
  nodes["layer"] = layer;
  nodes["scores"] = node("readout", {"layer", domain, "batch", "next"});
  nodes["loss"] = node("loss.masked_nll", {"scores", "next.mask", "next.target"});
  return nodes;
}

/// The reference's "layer0.W0" and "W_out" as this network calls them.
inline std::string weight_name(const std::string& name) {
  return name == "W_out" ? "scores.W" : "layer[" + name.substr(5, 1) + "]" + name.substr(6);
}

/// Each prefix with a step back after it, so that the prefix is what its sample knows.
inline Lists continued(Lists prefixes) {
  for (std::vector<int>& walk : prefixes) walk.push_back(walk[walk.size() - 2]);
  return prefixes;
}

/// Values for the candidates "next" as values for all vertices, with zeros elsewhere.
inline Tensor by_vertex(Probe& probe, const std::string& port, std::int64_t vertices) {
  const Tensor candidates = probe.value("next");
  const Tensor values = probe.value(port);
  Tensor spread{{candidates.shape[0], vertices}, std::vector<double>(candidates.shape[0] * vertices)};
  for (std::int64_t index = 0; index < std::ssize(candidates.data); ++index) {
    const auto vertex = static_cast<std::int64_t>(candidates.data[index]);
    if (vertex >= 0) spread.data[index / candidates.shape[1] * vertices + vertex] = values.data[index];
  }
  return spread;
}

inline std::vector<double> betti_numbers(Json nodes) {
  nodes["betti"] = node("betti", {"complex"});
  Probe probe(nodes);
  return {probe.value("betti.betti0").data[0], probe.value("betti.betti1").data[0],
          probe.value("betti.betti2").data[0]};
}

/// The names that a record holds.
inline std::vector<std::string> names_in(Probe& probe, const std::string& port) {
  const std::vector<double> bytes = probe.value(port, "names").data;
  std::vector<std::string> names;
  std::size_t place = 0;
  for (const double end : probe.value(port, "names_ends").data) {
    names.emplace_back();
    for (; static_cast<double>(place) < end; ++place) names.back() += static_cast<char>(static_cast<int>(bytes[place]));
  }
  return names;
}

}  // namespace weft::testing
