#include <cmath>

#include "tensors.hpp"

using namespace weft::testing;

namespace {

Probe layer(const Tensor& x, const std::string& type, const Json& parameters = Json::object(), bool training = false) {
  return Probe({{"x", constant(x)}, {"y", merged({{"type", type}, {"in", "x"}}, parameters)}}, {.training = training});
}

Tensor product(const Tensor& left, const Tensor& right) {
  const std::int64_t rows = left.shape[0], inner = left.shape[1], columns = right.shape[1];
  Tensor result{{rows, columns}, std::vector<double>(rows * columns)};
  const double *a = left.data.data(), *b = right.data.data();
  for (double* sum = result.data.data(); sum < result.data.data() + rows * columns; sum += columns, a += inner) {
    for (std::int64_t k = 0; k < inner; ++k) {
      for (std::int64_t column = 0; column < columns; ++column) sum[column] += a[k] * b[k * columns + column];
    }
  }
  return result;
}

}  // namespace

TEST_CASE("The linear node is the matrix product at every awkward size and on sparse rows too") {
  const std::vector<std::array<std::int64_t, 3>> sizes{{1, 1, 1},    {2, 500, 3},   {7, 13, 17},   {9, 130, 64},
                                                       {900, 5, 33}, {20, 24, 150}, {13, 900, 16}, {3, 400, 340}};
  for (const auto& [rows, inputs, outputs] : sizes) {
    Tensor x = random_tensor({rows, inputs});
    for (double& value : x.data) value = std::max(value, 0.0);
    const Tensor matrix = random_tensor({inputs, outputs}, 2), seed = random_tensor({rows, outputs}, 3);
    const Tensor bias = random_tensor({1, outputs}, 4), ones{{rows, 1}, std::vector<double>(rows, 1)};
    Tensor expected = product(x, matrix);
    std::ranges::transform(expected.data, product(ones, bias).data, expected.data.begin(), std::plus());
    for (const std::string input : {"x", "sparse"}) {
      INFO(input << ' ' << rows << ' ' << inputs << ' ' << outputs);
      Probe probe({{"x", constant(x)},
                   {"sparse", {{"type", "core.sparsify"}, {"in", "x"}}},
                   {"y", {{"type", "core.linear"}, {"in", input}, {"outputs", outputs}}}});
      probe.set_weight("y.W", matrix);
      probe.set_weight("y.b", bias);
      check_close(probe.value("y"), expected);
      const Tensors gradients =
          probe.gradients({{"y", seed}}, input == "x" ? std::vector{input} : std::vector<std::string>());
      check_close(gradients.at("y.W"), product(x.transposed(), seed));
      check_close(gradients.at("y.b"), product(ones.transposed(), seed));
      if (input == "x") check_close(gradients.at("x"), product(seed, matrix.transposed()));
    }
  }
}

TEST_CASE("Transposing gives every order of four axes and its gradient goes back") {
  const Tensor x = random_tensor({3, 18, 1, 21});
  std::vector<int> order{0, 1, 2, 3};
  do {
    Probe probe = layer(x, "core.transpose", {{"order", order}});
    CHECK(probe.value("y").shape == x.permuted(order).shape);
    CHECK(probe.value("y").data == x.permuted(order).data);
    CHECK(probe.gradients({{"y", x.permuted(order)}}, {"x"}).at("x").data == x.data);
  } while (std::ranges::next_permutation(order).found);
  CHECK_THROWS_WITH(layer(x, "core.transpose", {{"order", {0, 1, 1, 2}}}).value("y"), Says("each of the 4 axes once"));
}

TEST_CASE("Reshaping keeps an axis for 0 and fills in -1") {
  const Tensor x = random_tensor({2, 3, 4});
  CHECK(layer(x, "core.reshape", {{"shape", {0, -1, 2}}}).value("y").shape == std::vector<std::int64_t>{2, 6, 2});
  CHECK(layer(x, "core.reshape", {{"shape", {-1}}}).value("y").data == x.data);
  CHECK_THROWS_WITH(layer(x, "core.reshape", {{"shape", {5, -1}}}).value("y"), Says("24 elements do not fill [5, -1]"));
}

TEST_CASE("Concatenating joins along either axis") {
  const Tensor x{{2, 2}, {1, 2, 3, 4}};
  CHECK(layer(x, "core.concatenate", {{"in", {"x", "x"}}}).value("y").data ==
        std::vector<double>{1, 2, 1, 2, 3, 4, 3, 4});
  CHECK(layer(x, "core.concatenate", {{"in", {"x", "x"}}, {"axis", 0}}).value("y").data ==
        std::vector<double>{1, 2, 3, 4, 1, 2, 3, 4});
}

TEST_CASE("ReLU and GELU have their textbook values") {
  const Tensor x{{3}, {-1, 0, 2}};
  CHECK(layer(x, "core.activation").value("y").data == std::vector<double>{0, 0, 2});
  check_close(layer(x, "core.activation", {{"function", "gelu"}}).value("y"), {{3}, {-0.158655254, 0, 1.954499736}},
              1e-6);
}

TEST_CASE("Dropout drops its share independently in training and nothing otherwise") {
  const Tensor ones{{400, 50}, std::vector<double>(20000, 1)};
  CHECK(layer(ones, "core.dropout", {{"rate", 0.2}}).value("y").data == ones.data);
  Probe probe = layer(ones, "core.dropout", {{"rate", 0.2}}, true);
  const Tensor y = probe.value("y");
  CHECK(std::ranges::count(y.data, 0.0) + std::ranges::count(y.data, 1.25) == 20000);
  CHECK(std::abs(std::ranges::count(y.data, 0.0) - 4000) < 250);
  for (const std::size_t apart : {1, 2, 16, 50}) {
    int both = 0;
    for (std::size_t at = apart; at < y.data.size(); ++at) both += y.data[at] + y.data[at - apart] == 0 ? 1 : 0;
    CHECK(std::abs(both - 800) < 150);
  }
  CHECK(probe.gradients({{"y", ones}}, {"x"}).at("x").data == y.data);
}

TEST_CASE("Batch normalisation in training is layer normalisation of the transpose") {
  const Tensor x = random_tensor({300, 19}), seed = random_tensor({300, 19}, 2);
  Probe batch = layer(x, "core.batch_norm", Json::object(), true), rows = layer(x.transposed(), "core.layer_norm");
  check_close(batch.value("y"), rows.value("y").transposed());
  check_close(batch.gradients({{"y", seed}}, {"x"}).at("x"),
              rows.gradients({{"y", seed.transposed()}}, {"x"}).at("x").transposed());
  check_close(layer({{1, 2}, {1, 5}}, "core.layer_norm").value("y"), {{2}, {-1, 1}});
}

TEST_CASE("Batch normalisation keeps running moments and evaluates with them") {
  const Tensor x{{2, 1}, {1, 5}};
  Probe training = layer(x, "core.batch_norm", {{"momentum", 1}}, true), evaluating = layer(x, "core.batch_norm");
  training.value("y");
  CHECK(training.weights().at("y.mean").data[0] == 3);
  CHECK(training.weights().at("y.variance").data[0] == 8);
  evaluating.set_weight("y.mean", {{1}, {1}});
  evaluating.set_weight("y.variance", {{1}, {4}});
  check_close(evaluating.value("y"), {{2}, {0, 2}});
}

TEST_CASE("Cross-entropy and accuracy have their textbook values and refuse a label that is no class") {
  const auto nodes = [](double last_label) {
    return Json{{"scores", constant({{2, 3}, {1000, 1000, 1000 + std::log(2), 0, std::log(6), 0}})},
                {"labels", constant({{2}, {2, last_label}}, true)},
                {"loss", {{"type", "loss.cross_entropy"}, {"in", {"scores", "labels"}}}},
                {"accuracy", {{"type", "loss.accuracy"}, {"in", {"scores", "labels"}}}}};
  };
  check_close(Probe(nodes(0)).value("loss"), {{}, {(std::log(2) + std::log(8)) / 2}}, 1e-4);
  CHECK(Probe(nodes(0)).value("accuracy").data[0] == 0.5);
  CHECK_THROWS_WITH(Probe(nodes(3)).value("loss"), Says("a label 3"));
}
