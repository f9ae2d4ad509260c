// The reference cases store a point in each row, and Weft a coordinate.
#include <regex>

#include "tests/support/catch.hpp"
#include "tests/support/probe.hpp"

using namespace weft::testing;

namespace {

/// The parameters of curves.injective_layer that a case's stand for.
Json layer(const Json& params, const std::string& input) {
  const std::string activation = params.value("activation", "none");
  Json node{{"type", "curves.injective_layer"}, {"in", input}};
  node["activation"] = activation == "prelu" ? "prelu_free" : activation == "prelu_positive" ? "prelu" : activation;
  node["matrix"] = params.value("mode", "plain") == "plain" ? "plain" : "exponential";
  for (const char* key : {"slope", "elu_alpha", "positivity", "skip"}) {
    if (params.contains(key)) node[key] = params[key];
  }
  return node;
}

void size_min_max(Json& node, const Case& known, const std::string& weight) {
  if (!known.weights.contains(weight)) return;
  node["groups"] = known.weights.at(weight).shape[0];
  node["lines"] = known.weights.at(weight).shape[1];
}

/// The nodes "t" and "closed", and "radius" if the case has a radius network. Returns the last.
std::string add_start(Json& nodes, const Case& known, const Json& params) {
  const Tensor& t = known.inputs.at("t");
  nodes["t"] = constant(t.shape[1] == 1 ? t.reshaped({t.shape[0]}) : t.transposed());
  nodes["closed"] = t.shape[1] == 1
                        ? Json{{"type", "curves.circle"}, {"in", "t"}, {"clockwise", params.value("clockwise", false)}}
                        : Json{{"type", "curves.sphere"}, {"in", "t"}, {"mapping", params.at("mapping")}};
  if (!params.contains("blocks")) return "closed";
  nodes["radius"] = {{"type", "curves.radius_network"},
                     {"in", {{"points", "closed"}}},
                     {"width", known.weights.at("pre0.W").shape[0]}};
  for (const char* key : {"blocks", "activation", "norm", "residual", "output"}) nodes["radius"][key] = params[key];
  if (known.inputs.contains("code")) {
    nodes["code"] = constant(known.inputs.at("code"));
    nodes["radius"]["in"]["code"] = "code";
  }
  return "radius";
}

std::string weight_name(const std::string& name) {
  if (name.find('.') == std::string::npos) return "layer." + name;
  if (name.starts_with("radius.")) return name + "_radius";
  return std::regex_replace(name, std::regex(R"(pre(\d)\.(\w+))"), "radius.$2$1");
}

/// `ports` maps the case's outputs to ours.
void check_case(Probe& probe, const Case& known, const std::map<std::string, std::string>& ports,
                double tolerance = 2e-5) {
  INFO(known.name);
  const auto ours = [](const Tensor& tensor) { return tensor.shape.size() == 2 ? tensor.transposed() : tensor; };
  for (const auto& [name, value] : known.weights) probe.set_weight(weight_name(name), value);
  Tensors seeds;
  for (const auto& [name, seed] : known.seed_gradient) seeds[ports.at(name)] = ours(seed);
  for (const auto& [name, value] : known.outputs) check_close(probe.value(ports.at(name)), ours(value), tolerance);
  std::vector<std::string> inputs;
  for (const auto& [name, value] : known.inputs) {
    if (known.gradients.contains(name)) inputs.push_back(name);
  }
  const Tensors gradients = probe.gradients(seeds, inputs);
  for (const auto& [name, value] : known.gradients) {
    INFO(name);
    const bool is_input = known.inputs.contains(name);
    check_close(gradients.at(is_input ? name : weight_name(name)), is_input ? ours(value) : value, tolerance);
  }
}

}  // namespace

TEST_CASE("the circle and the sphere and radius networks match the reference") {
  for (const char* op : {"circle", "sphere", "preaux"}) {
    for (const Case& known : reference_cases("injective", op)) {
      Json nodes;
      const std::string last = add_start(nodes, known, known.params);
      if (known.params.value("output", "") == "relu") {
        CHECK_THROWS_WITH(Probe(nodes).value(last), Says("radius of 0"));
        continue;
      }
      Probe probe(nodes, {.training = true});
      check_case(probe, known, {{"y", last}}, 5e-5);
    }
  }
}

TEST_CASE("linear maps and activations and skips match the reference") {
  for (const std::string op : {"linear", "activation", "min_max", "smooth_min_max", "skip"}) {
    for (Case known : reference_cases("injective", op)) {
      if (op.ends_with("min_max")) known.params["activation"] = op;
      if (op == "skip") known.params["skip"] = true;
      Json nodes{{"x", constant(known.inputs.at("x").transposed())}, {"layer", layer(known.params, "x")}};
      size_min_max(nodes["layer"], known, "w");
      if (known.name.starts_with("relu") || known.name.starts_with("gelu")) {
        CHECK_THROWS_WITH(Probe(nodes).value("layer"), Says("so the curve could"));
        continue;
      }
      known.weights.insert({{"W", {{2, 2}, {1, 0, 0, 1}}}, {"b", {{2}, {0, 0}}}});
      Probe probe(nodes);
      check_case(probe, known, {{"y", "layer"}});
    }
  }
}

TEST_CASE("whole injective networks match the reference") {
  for (const Case& known : reference_cases("injective", "network")) {
    const Json& params = known.params;
    Json nodes;
    std::string last = add_start(nodes, known, params.value("preaux", params));
    for (int index = 0; index < params["layers"].get<int>(); ++index) {
      const std::string name = "l" + std::to_string(index);
      nodes[name] = layer(params, last);
      size_min_max(nodes[name], known, name + ".w");
      last = name;
    }
    if (params["final_linear"].get<bool>()) {
      nodes["out"] = layer({{"mode", params["mode"]}}, last);
      last = "out";
    }
    nodes["target"] = constant(known.inputs.at("target").transposed());
    nodes["loss"] = {{"type", "loss." + params["loss"].get<std::string>()}, {"in", {last, "target"}}};
    Probe probe(nodes, {.training = true});
    check_case(probe, known, {{"y", last}, {"loss", "loss"}}, 1e-4);
  }
}

TEST_CASE("a coupling layer scales and shifts y by splines of x") {
  // Linear: knots at -1, 0 and 1. Cubic: four cells over [-1, 1], so x = 0 is the middle knot.
  const Tensor points{{2, 3}, {-5, 0, 0.5, 1, 2, 3}};
  const auto moved = [&](const std::string& spline) {
    Probe probe(
        {{"x", constant(points)},
         {"layer", {{"type", "curves.coupling_layer"}, {"in", "x"}, {"knots", 3}, {"reach", 1}, {"spline", spline}}}});
    probe.set_weight("layer.angles", {{1}, {0}});
    probe.set_weight(spline == "cubic" ? "layer.cubic_splines" : "layer.splines", {{2, 3}, {0, 0.6, 0, 1, 0, 6}});
    return probe.value("layer");
  };
  check_close(moved("linear"), {{2, 3}, {-5, 0, 0.5, 2, 2 * std::exp(0.6), 3 * std::exp(0.3) + 3}});
  check_close(moved("cubic"), {{2, 3}, {-5, 0, 0.5, 2, 2 * std::exp(0.4) + 7.0 / 6, 3 * std::exp(0.1) + 5}});
}

TEST_CASE("coupling gradients match finite differences in 3D and with many knots") {
  const int dimensions = GENERATE(2, 3);
  const std::string spline = GENERATE("linear", "cubic");
  Probe probe({{"x", {{"type", "core.random"}, {"shape", {dimensions, 21}}, {"item_axis", 1}}},
               {"layer",
                {{"type", "curves.coupling_layer"},
                 {"in", "x"},
                 {"knots", 40},
                 {"reach", 4},
                 {"spline", spline},
                 {"spread", 0.1}}},
               {"squares", {{"type", "core.multiply"}, {"in", {"layer", "layer"}}}},
               {"mean", {{"type", "core.mean"}, {"in", "squares"}}}});
  const Tensors gradients = probe.gradients({{"mean", {{}, {1}}}});
  for (const auto& [name, start] : probe.weights()) {
    for (std::size_t index = 0; index < start.data.size(); ++index) {
      const auto moved = [&, &name = name, &start = start](double step) {
        Tensor weight = start;
        weight.data[index] += step;
        probe.set_weight(name, weight);
        return probe.value("mean").data[0];
      };
      CHECK((moved(1e-3) - moved(-1e-3)) / 2e-3 == Approx(gradients.at(name).data[index]).margin(1e-3));
    }
    probe.set_weight(name, start);
  }
}
