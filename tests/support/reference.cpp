#include "tests/support/reference.hpp"

#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace weft::testing {
namespace {

Tensors tensors_of(const Json& one, const char* key) {
  Tensors tensors;
  if (!one.contains(key)) return tensors;
  for (const auto& [name, tensor] : one[key].items()) {
    tensors[name] = {tensor["shape"].get<std::vector<std::int64_t>>(), tensor["data"].get<std::vector<double>>()};
  }
  return tensors;
}

}  // namespace

Tensor Tensor::permuted(const std::vector<int>& order) const {
  std::vector<std::int64_t> strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  Tensor result;
  for (const int axis : order) result.shape.push_back(shape.at(axis));
  for (std::int64_t index = 0; index < std::ssize(data); ++index) {
    std::int64_t source = 0;
    std::int64_t rest = index;
    for (std::size_t axis = order.size(); axis-- > 0; rest /= result.shape[axis])
      source += rest % result.shape[axis] * strides[order[axis]];
    result.data.push_back(data[source]);
  }
  return result;
}

std::vector<Case> reference_cases(const std::string& file, const std::string& op) {
  const Json document = Json::parse(contents(source_path("tests/reference/" + file + ".json")));
  std::vector<Case> cases;
  for (const Json& one : document["cases"]) {
    if (one["op"] != op) continue;
    cases.push_back({one["name"], one.value("params", Json::object()), tensors_of(one, "inputs"),
                     tensors_of(one, "weights"), tensors_of(one, "outputs"), tensors_of(one, "seed_gradient"),
                     tensors_of(one, "gradients")});
  }
  if (cases.empty()) throw std::logic_error(file + " has no case of " + op);
  return cases;
}

void check_close(const Tensor& actual, const Tensor& expected, double tolerance) {
  REQUIRE(actual.data.size() == expected.data.size());
  for (std::size_t element = 0; element < actual.data.size(); ++element) {
    const double found = actual.data[element];
    const double wanted = expected.data[element];
    if (std::abs(found - wanted) <= tolerance * (1 + std::abs(wanted))) continue;
    FAIL_CHECK("element " << element << " is " << found << " instead of " << wanted);
    return;
  }
}

}  // namespace weft::testing
