// The cases in tests/reference, computed in float64 with the published code.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::testing {

using Json = nlohmann::ordered_json;

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<double> data;

  /// Axis i of the result is axis order[i] of this.
  Tensor permuted(const std::vector<int>& order) const;
  Tensor transposed() const { return permuted({1, 0}); }
  Tensor reshaped(std::vector<std::int64_t> extents) const { return {std::move(extents), data}; }
};
using Tensors = std::map<std::string, Tensor>;

struct Case {
  std::string name;
  Json params;
  Tensors inputs, weights, outputs, seed_gradient, gradients;
};

/// The cases of one `op` in a file such as "injective". Throws if there are none.
std::vector<Case> reference_cases(const std::string& file, const std::string& op);

/// CHECKs equal sizes and |actual - expected| <= tolerance * (1 + |expected|) for each element.
void check_close(const Tensor& actual, const Tensor& expected, double tolerance = 2e-5);

}  // namespace weft::testing
