#include "engine/runtime/optimizer.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/engine.hpp"

using namespace weft::testing;
namespace engine = weft::engine;

namespace {

/// An optimizer over free weights, which the test gives its gradients and losses. Each step is an epoch.
class Driven {
 public:
  Driven(Json optimizer, const std::vector<Tensor>& starts, std::int64_t steps = 1) {
    Json nodes{{"loss", {{"type", "core.add"}, {"in", Json::array()}}}};
    for (std::size_t index = 0; index < starts.size(); ++index) {
      nodes[weft::text('w', index)] = {{"type", "core.weight"}, {"shape", starts[index].shape}};
      nodes[weft::text('m', index)] = {{"type", "core.mean"}, {"in", weft::text('w', index)}};
      nodes["loss"]["in"].push_back(weft::text('m', index));
    }
    optimizer["in"] = "loss";
    nodes["optimizer"] = optimizer;
    clock_.steps = steps;
    workers_.enter([&] {
      model_ = model_of(nodes, workers_);
      plan_ = engine::compile(*model_,
                              {.objectives = {{port_of(*model_, "loss")}}, .trains = [](const auto&) { return true; }});
      optimizer_.emplace(model_->graph.nodes[model_->graph.index.at("optimizer")], *plan_, model_->environment);
    });
    for (const engine::WeightGradient& trained : plan_->weight_gradients) {
      std::ranges::copy(starts[number_of(trained)].data, static_cast<float*>(trained.weight.data));
    }
  }

  void step(const std::vector<Tensor>& gradients, double loss = 0) {
    std::vector<std::vector<float>> numbers;
    std::vector<weft_value> values;
    for (const engine::WeightGradient& trained : plan_->weight_gradients) {
      const std::vector<double>& given = gradients[number_of(trained)].data;
      values.emplace_back(trained.weight).data = numbers.emplace_back(given.begin(), given.end()).data();
    }
    workers_.enter([&] {
      optimizer_->update(values, static_cast<float>(loss), clock_);
      optimizer_->end_epoch(static_cast<float>(loss), clock_);
    });
    clock_.epoch = ++clock_.step;
  }

  Tensor weight(std::size_t index = 0) const { return tensor_of(model_->stored_tensors().at(index).tensor); }

  /// For plain descent on one weight: the rate of one step.
  double rate(double loss = 0) {
    *static_cast<float*>(plan_->weight_gradients[0].weight.data) = 0;
    step({{{1}, {-1}}}, loss);
    return weight().data[0];
  }

 private:
  static std::size_t number_of(const engine::WeightGradient& trained) { return trained.name[1] - '0'; }

  engine::Workers workers_{1};
  weft_clock clock_{.size = sizeof(weft_clock), .training = 1, .split = ""};
  std::unique_ptr<engine::Model> model_;
  std::unique_ptr<engine::Plan> plan_;
  std::optional<engine::Optimizer> optimizer_;
};

/// A node from a case's params, under this product's names.
Json node_of(const std::string& type, const Json& params, const char* schedule = nullptr) {
  const std::map<std::string, std::string> names{{"lr", "rate"},         {"eps", "epsilon"},  {"max_norm", "clip_norm"},
                                                 {"min_lr", "min_rate"}, {"gamma", "factor"}, {"step_size", "every"}};
  Json node{{"type", "optimizer." + type}};
  if (schedule != nullptr) node["schedule"]["kind"] = schedule;
  for (const auto& [key, value] : params.items()) {
    if (key == "steps" || key == "t_max") continue;
    (schedule != nullptr && key != "lr" ? node["schedule"] : node)[names.contains(key) ? names.at(key) : key] = value;
  }
  return node;
}

Tensor row(const Tensor& matrix, std::int64_t index) {
  const auto first = matrix.data.begin() + index * matrix.shape[1];
  return {{matrix.shape[1]}, {first, first + matrix.shape[1]}};
}

}  // namespace

TEST_CASE("each optimizer follows its reference trace") {
  const std::string op = GENERATE("sgd", "adam", "adamw");
  for (const Case& one : reference_cases("optimizers", op)) {
    INFO(one.name);
    Driven driven(node_of(op, one.params), {one.inputs.at("p")});
    for (std::int64_t step = 0; step < one.inputs.at("g").shape[0]; ++step) {
      driven.step({row(one.inputs.at("g"), step)});
      check_close(driven.weight(), row(one.outputs.at("trace"), step), 1e-6);
    }
  }
}

TEST_CASE("clipping scales all gradients by their joint norm") {
  for (const Case& one : reference_cases("optimizers", "clip_grad_norm")) {
    INFO(one.name);
    Json node = node_of("sgd", one.params);
    node["rate"] = 1;
    std::vector<Tensor> gradients, zeros;
    for (const auto& [name, gradient] : one.inputs) {
      zeros.push_back({gradient.shape, std::vector<double>(gradient.data.size())});
      for (double& element : gradients.emplace_back(gradient).data) element = -element;
    }
    Driven driven(node, zeros);
    driven.step(gradients);
    for (std::size_t index = 0; index < zeros.size(); ++index)
      check_close(driven.weight(index), one.outputs.at(weft::text('g', index)), 1e-6);
  }
}

TEST_CASE("the cosine and step schedules give their reference rates") {
  const std::string kind = GENERATE("cosine", "step");
  for (const Case& one : reference_cases("optimizers", kind + "_schedule")) {
    INFO(one.name);
    Driven driven(node_of("sgd", one.params, kind.c_str()), {{{1}, {0}}}, one.params.value("t_max", 1));
    for (const double rate : one.outputs.at("lr").data)
      CHECK(driven.rate() == Approx(rate).epsilon(1e-6).margin(1e-12));
  }
}

TEST_CASE("the plateau schedule gives its reference rates") {
  for (const Case& one : reference_cases("optimizers", "reduce_on_plateau")) {
    INFO(one.name);
    Driven driven(node_of("sgd", one.params, "plateau"), {{{1}, {0}}});
    double expected = one.params["lr"];
    for (std::size_t epoch = 0; epoch < one.inputs.at("loss").data.size(); ++epoch) {
      CHECK(driven.rate(one.inputs.at("loss").data[epoch]) == Approx(expected).epsilon(1e-6));
      expected = one.outputs.at("lr").data[epoch];
    }
  }
}

TEST_CASE("a warm-up raises the rate in even steps") {
  Driven driven(Json::parse(R"({"type": "optimizer.sgd", "rate": 1, "schedule": {"warmup": 4}})"), {{{1}, {0}}});
  for (const double rate : {0.25, 0.5, 0.75, 1.0, 1.0}) CHECK(driven.rate() == rate);
}
