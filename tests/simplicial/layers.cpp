#include <cmath>
#include <numeric>
#include <random>

#include "tests/simplicial/cases.hpp"

using namespace weft::testing;

namespace {

void check_layer(const Case& one, const std::string& type, const std::map<std::string, std::string>& ports) {
  INFO(one.name);
  Json nodes = with_complex(one);
  Json parameters = one.params;
  parameters.erase("vertices");
  parameters.erase("simplices");
  std::vector<std::string> inputs;
  for (const auto& [name, value] : one.inputs) {
    nodes[name] = constant(value);
    inputs.push_back(name);
  }
  for (const auto& [name, value] : one.outputs) parameters["channels"].push_back(value.shape.back());
  if (ports.size() == 1) parameters["channels"] = Json(parameters["channels"][0]);
  nodes["layer"] = node(type, inputs, parameters);
  nodes["layer"]["in"].push_back("complex");
  Probe probe(nodes);
  for (const auto& [name, value] : one.weights) probe.set_weight("layer." + name, value);
  Tensors seeds;
  for (const auto& [name, port] : ports) {
    check_close(probe.value(port), one.outputs.at(name), 1e-4);
    seeds[port] = one.seed_gradient.at(name);
  }
  const Tensors gradients = probe.gradients(seeds, inputs);
  for (const auto& [name, value] : one.gradients)
    check_close(gradients.at(name[0] == 'X' ? name : "layer." + name), value, 1e-4);
}

Json random_samples() {
  return {{"complex", node("delaunay", {}, {{"points", 300}, {"holes", {0.3, 0.7, 0.15, 0.7, 0.3, 0.15}}})},
          {"walks", node("synthetic_walks", {"complex"}, {{"count", 9}})},
          {"samples", node("samples", {"walks"}, {{"cut", 3}})},
          {"batch", constant({{9}, {8, 7, 6, 5, 4, 3, 2, 1, 0}}, true)},
          {"next", node("candidates", {"complex", "samples", "batch"})}};
}

Lists rows_of(const Tensor& table) {
  Lists rows(table.shape[0]);
  for (std::size_t index = 0; index < table.data.size(); ++index)
    rows[index / table.shape[1]].push_back(static_cast<int>(table.data[index]));
  return rows;
}

const Tensors unit_seed{{"loss", {{}, {1}}}};

}  // namespace

TEST_CASE("SCoNe and SCNN and SCCNN layers match the reference in values and gradients") {
  for (const Case& one : cases("scone_layer")) check_layer(one, "scone_layer", {{"Y", "layer"}});
  for (const Case& one : cases("scnn_layer")) check_layer(one, "scnn_layer", {{"Y", "layer"}});
  for (const Case& one : cases("sccnn_layer")) {
    check_layer(one, "sccnn_layer", {{"Y0", "layer.vertices"}, {"Y1", "layer.edges"}, {"Y2", "layer.triangles"}});
  }
}

TEST_CASE("The SCoNe network matches the reference on the whole complex and on crops") {
  for (const Case& one : cases("scone_network")) {
    for (const std::string domain : {"complex", "crops"}) {
      INFO(one.name << " on " << domain);
      const Json layer =
          node("scone_layer", {}, {{"channels", one.params["hidden"]}, {"repeat", one.params["layers"]}});
      Json nodes = with_network(with_samples(with_complex(one), one.params["trajectories"]), domain, layer,
                                one.params["layers"]);
      if (domain == "complex") nodes["logits"] = node("readout", {"layer", "complex"}, {{"share", "scores"}});
      Probe probe(nodes);
      for (const auto& [name, value] : one.weights) probe.set_weight(weight_name(name), value);
      check_close(probe.value("loss"), one.outputs.at("loss"));
      check_close(by_vertex(probe, "loss.probabilities", one.params["vertices"]), one.outputs.at("probabilities"));
      if (domain == "complex") check_close(probe.value("logits"), one.outputs.at("logits"), 1e-4);
      const Tensors gradients = probe.gradients(unit_seed);
      for (const auto& [name, value] : one.weights)
        check_close(gradients.at(weight_name(name)), one.gradients.at(name), 1e-4);
    }
  }
}

TEST_CASE("Crops give the scores and gradients of the whole complex") {
  const std::vector<std::pair<Json, int>> networks{
      {node("scone_layer", {}, {{"repeat", 3}}), 3},
      {node("scone_layer", {}, {{"repeat", 1}, {"channels", 3}}), 4},
      {node("scone_layer", {}, {{"repeat", 2}, {"channels", 7}, {"activation", "sigmoid"}}), 2},
      {node("scone_layer", {}, {{"repeat", 2}, {"channels", 41}, {"activation", "relu"}}), 2},
      {node("scnn_layer", {}, {{"repeat", 2}, {"order_down", 1}, {"order_up", 2}, {"activation", "tanh"}}), 4},
      {node("scnn_layer", {}, {{"repeat", 2}, {"order_down", 2}, {"order_up", 2}, {"normalize", true}}), 4}};
  for (const auto& [layer, hops] : networks) {
    INFO(layer.dump());
    Probe whole(with_network(random_samples(), "complex", layer, hops));
    Probe cropped(with_network(random_samples(), "crops", layer, hops));
    CHECK(cropped.value("layer").shape[1] < whole.value("layer").shape[1] / 2);
    check_close(cropped.value("scores"), whole.value("scores"), 1e-4);
    const Tensors gradients = cropped.gradients(unit_seed);
    for (const auto& [name, value] : whole.gradients(unit_seed)) check_close(gradients.at(name), value, 1e-4);
  }
}

TEST_CASE("A layer wider than a register is the sum of its three products") {
  Json nodes = with_complex(cases("complex")[0]);
  nodes["x"] = node("core.random", {}, {{"shape", {2, 12, 37}}});
  nodes["layer"] = node("scone_layer", {"x", "complex"}, {{"channels", 21}, {"activation", "identity"}});
  nodes["down"] = node("laplacian", {"x", "complex"}, {{"matrix", "L1_down"}});
  nodes["up"] = node("laplacian", {"x", "complex"}, {{"matrix", "L1_up"}});
  const std::vector<std::string> terms{"down", "x", "up"};
  for (int term = 0; term < 3; ++term)
    nodes["W" + std::to_string(term)] = node("core.linear", {terms[term]}, {{"outputs", 21}, {"bias", false}});
  nodes["sum"] = node("core.add", {"W0", "W1", "W2"});
  Probe probe(nodes);
  for (const std::string name : {"W0", "W1", "W2"}) probe.set_weight(name + ".W", probe.weights().at("layer." + name));
  const Tensor sum = probe.value("sum");
  check_close(probe.value("layer"), sum, 1e-4);
  const Tensors fused = probe.gradients({{"layer", sum}}, {"x"});
  const Tensors plain = probe.gradients({{"sum", sum}}, {"x"});
  check_close(fused.at("x"), plain.at("x"), 1e-3);
  for (const std::string name : {"W0", "W1", "W2"}) check_close(fused.at("layer." + name), plain.at(name + ".W"), 1e-3);
}

TEST_CASE("More layers than the crops have hops are refused") {
  const Json nodes = with_network(random_samples(), "crops", node("scone_layer", {}, {{"repeat", 3}}), 2);
  CHECK_THROWS_WITH(Probe(nodes).value("scores"), Says("raise \"hops\" of \"crops\""));
}

TEST_CASE("Relabelling vertices and so flipping edges changes predictions only if the activation is not odd") {
  Probe source(random_samples());
  const Lists triangles = rows_of(source.value("complex", "triangles"));
  const std::int64_t vertices = source.value("complex", "coordinates").shape[0];
  const std::vector<double> steps = source.value("walks", "vertices").data;
  const std::vector<double> starts = source.value("walks", "starts").data;
  Lists walks;
  for (std::size_t walk = 1; walk < starts.size(); ++walk) {
    walks.emplace_back(steps.begin() + static_cast<int>(starts[walk - 1]),
                       steps.begin() + static_cast<int>(starts[walk]));
  }
  const auto predict = [&](const std::vector<int>& label, const std::string& activation) {
    const auto relabelled = [&](Lists lists) {
      for (std::vector<int>& list : lists)
        std::ranges::transform(list, list.begin(), [&](int vertex) { return label[vertex]; });
      return lists;
    };
    const Json layer = node("scone_layer", {}, {{"repeat", 3}, {"activation", activation}});
    Probe probe(with_network(with_samples(with_complex(relabelled(triangles)), relabelled(walks)), "crops", layer, 3));
    const Tensor scores = by_vertex(probe, "scores", vertices);
    Tensor restored = scores;
    for (std::size_t index = 0; index < scores.data.size(); ++index) {
      restored.data[index] = scores.data[index - index % vertices + label[index % vertices]];
    }
    return restored;
  };
  std::vector<int> same(vertices);
  std::iota(same.begin(), same.end(), 0);
  std::mt19937 random(7);
  for (int trial = 0; trial < 3; ++trial) {
    std::vector<int> shuffled = same;
    std::ranges::shuffle(shuffled, random);
    for (const std::string odd : {"tanh", "identity"}) check_close(predict(shuffled, odd), predict(same, odd), 1e-3);
    const auto near = [](double a, double b) { return std::abs(a - b) < 0.01; };
    CHECK_FALSE(std::ranges::equal(predict(shuffled, "relu").data, predict(same, "relu").data, near));
  }
}

TEST_CASE("The masked softmax leaves out masked classes however high they score") {
  const Case one = cases("masked_softmax")[0];
  const Tensor& mask = one.inputs.at("mask");
  Tensor allowed{{3}};
  for (auto row = mask.data.begin(); row != mask.data.end(); row += 5)
    allowed.data.push_back(static_cast<double>(std::find(row, row + 5, 1) - row));
  Probe probe({{"logits", constant(one.inputs.at("logits"))},
               {"mask", constant(mask)},
               {"target", constant(allowed, true)},
               {"nll", node("loss.masked_nll", {"logits", "mask", "target"})}});
  check_close(probe.value("nll.probabilities"), one.outputs.at("probabilities"));
  const Tensors seeds{{"nll.probabilities", one.seed_gradient.at("probabilities")}};
  check_close(probe.gradients(seeds, {"logits"}).at("logits"), one.gradients.at("logits"));
}

TEST_CASE("Masked accuracy shares ties and a masked target is an error") {
  const auto accuracy = [](double target, int top) {
    return Probe({{"scores", constant({{1, 5}, {9, 3, 2, 2, 1}})},
                  {"mask", constant({{1, 5}, {0, 1, 1, 1, 1}})},
                  {"target", constant({{1}, {target}}, true)},
                  {"accuracy", node("loss.masked_accuracy", {"scores", "mask", "target"}, {{"top", top}})}})
        .value("accuracy")
        .data[0];
  };
  CHECK(accuracy(1, 1) == 1);
  CHECK(accuracy(2, 1) == 0);
  CHECK(accuracy(2, 2) == 0.5);
  CHECK(accuracy(3, 3) == 1);
  CHECK_THROWS_WITH(accuracy(0, 1), Says("mask does not allow"));
}
