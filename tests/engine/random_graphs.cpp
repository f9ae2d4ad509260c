// The planned run, with its fusion, shards, threads and reuse of memory, against one node at a time on whole values.
#include <weft/random.hpp>

#include "engine/runtime/program.hpp"
#include "tests/engine/running.hpp"

using namespace weft::testing;
namespace engine = weft::engine;

namespace {

/// A random graph of [rows, width] tensors, some of them transposed, and a loss over a few of them.
class RandomGraph {
 public:
  explicit RandomGraph(std::uint64_t seed)
      : random_(seed),
        rows_(random_.below(4) == 0 ? 2 + random_.below(40) : 500 + random_.below(6000)),
        width_(2 + random_.below(9)) {
    nodes["order"] = {{"type", "core.random"}, {"shape", {rows_}}, {"distribution", "integers"}, {"high", rows_}};
    values_.push_back(add({{"type", "core.random"}, {"shape", {rows_, width_}}}));
    values_.push_back(add({{"type", "core.weight"}, {"shape", {rows_, width_}}, {"deviation", 0.5}}));
    for (std::int64_t count = 4 + random_.below(16); count > 0; --count) values_.push_back(grow());
    Json terms = {add({{"type", "loss.mse"}, {"in", {values_.back(), values_[1]}}})};
    while (random_.below(2) == 0) terms.push_back(add({{"type", "loss.mse"}, {"in", {pick(), pick()}}}));
    loss = terms.size() == 1 ? terms[0].get<std::string>() : add({{"type", "core.add"}, {"in", terms}});
    shown = pick();
  }

  Json nodes;
  std::string loss, shown;

 private:
  std::string add(Json node) {
    std::string name = weft::text('n', nodes.size());
    nodes[name] = std::move(node);
    return name;
  }

  std::string pick() { return random_.below(2) == 0 ? values_.back() : values_[random_.below(std::ssize(values_))]; }
  std::string bend(const std::string& input) {
    return add({{"type", "core.activation"}, {"in", input}, {"function", "tanh"}});
  }
  std::string transposed(const std::string& input) { return add({{"type", "core.transpose"}, {"in", input}}); }

  std::string grow() {
    switch (random_.below(9)) {
      case 0:
        return bend(pick());
      case 1:
        return add({{"type", "core.add"}, {"in", {pick(), pick(), pick()}}, {"factors", {0.5, -0.4, 0.3}}});
      case 2:
        return add({{"type", "core.multiply"}, {"in", {pick(), bend(pick())}}});
      case 3:
        return add({{"type", "core.batch_norm"}, {"in", pick()}, {"epsilon", 0.5}});
      case 4:
        return add({{"type", "core.gather"}, {"in", {pick(), "order"}}});
      case 5:
        return transposed(bend(transposed(pick())));
      case 6:
        return add({{"type", "core.dropout"}, {"in", pick()}, {"rate", 0.2}});
      default:
        Json linear{{"type", "core.linear"}, {"in", pick()}, {"outputs", width_}};
        if (!linears_.empty() && random_.below(2) == 0) linear["share"] = linears_[random_.below(std::ssize(linears_))];
        return linears_.emplace_back(add(linear));
    }
  }

  weft::Random random_;
  std::int64_t rows_, width_;
  std::vector<std::string> values_, linears_;
};

struct Results {
  Tensors values;
  bool sharded = false;
  /// Along the gradient: the slope that it promises, and the one that central differences find.
  double promised = 0;
  double found = 0;
};

void differentiate_numerically(engine::Program& program, Results& results) {
  for (const weft_value& gradient : program.weight_gradients()) {
    for (const double one : tensor_of(gradient).data) results.promised += one * one;
  }
  results.promised = std::sqrt(results.promised);
  constexpr double step = 5e-3;
  const auto loss_after = [&](double distance) {
    for (const engine::WeightGradient& trained : program.plan().weight_gradients) {
      auto* weight = static_cast<float*>(trained.weight.data);
      for (const double slope : results.values.at(trained.name).data)
        *weight++ += static_cast<float>(distance * slope / (results.promised + 1e-30));
    }
    program.run();
    return engine::scalar_of(program.output(0));
  };
  const double ahead = loss_after(step);
  results.found = (ahead - loss_after(-2 * step)) / (2 * step);
}

Results evaluate(const RandomGraph& graph, bool optimise, int threads) {
  Results results;
  engine::Workers workers(threads);
  workers.enter([&] {
    const auto model = model_of(graph.nodes, workers);
    const engine::Port loss = port_of(*model, graph.loss);
    engine::Request request{.outputs = {loss, port_of(*model, graph.shown)},
                            .objectives = {{loss}},
                            .training = true,
                            .optimise = optimise};
    request.trains = [](const engine::Node&) { return true; };
    engine::Program program(engine::compile(*model, request), workers);
    // The second step shows whether the first left anything behind.
    program.run();
    program.run();
    results.sharded =
        std::ranges::any_of(program.plan().segments, [](const engine::Segment& one) { return one.lanes.size() > 1; });
    results.values = {{"loss", tensor_of(program.output(0))}, {"shown", tensor_of(program.output(1))}};
    for (std::size_t index = 0; index < program.weight_gradients().size(); ++index) {
      results.values[program.plan().weight_gradients[index].name] = tensor_of(program.weight_gradients()[index]);
    }
    if (threads > 1) differentiate_numerically(program, results);
  });
  return results;
}

/// Relative to the tensor's own size, since the gradients of a mean over many rows are tiny.
double distance(const Tensor& found, const Tensor& expected) {
  double largest = 1e-3 / static_cast<double>(expected.data.size());
  double error = 0;
  for (std::size_t index = 0; index < expected.data.size(); ++index) {
    largest = std::max(largest, std::abs(expected.data[index]));
    const double gap = std::abs(found.data.at(index) - expected.data[index]);
    if (!(gap <= error)) error = gap;
  }
  return error / largest;
}

}  // namespace

TEST_CASE("a planned parallel run of a random graph equals the plain one and finite differences") {
  constexpr int graphs = 80;
  int sharded = 0;
  for (int seed = 0; seed < graphs; ++seed) {
    const RandomGraph graph(seed);
    INFO("seed " << seed << ": " << graph.nodes.dump());
    const Results plain = evaluate(graph, false, 1);
    const Results serial = evaluate(graph, true, 1);
    const Results parallel = evaluate(graph, true, 3);
    REQUIRE_FALSE(plain.sharded);
    REQUIRE(parallel.values.size() == plain.values.size());
    for (const auto& [name, expected] : plain.values) {
      INFO(name);
      CHECK(distance(parallel.values.at(name), expected) < 2e-3);
      CHECK((parallel.values.at(name).data == serial.values.at(name).data));
    }
    CHECK(parallel.found == Approx(parallel.promised).epsilon(0.02).margin(5e-4));
    sharded += parallel.sharded ? 1 : 0;
  }
  CHECK(sharded > graphs / 2);
}
