// What the tests of the structures share.
#pragma once

#include <weft/random.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/probe.hpp"

namespace weft::testing {

inline Tensor random_tensor(std::vector<std::int64_t> shape, std::uint64_t seed = 1) {
  std::int64_t size = 1;
  for (const std::int64_t extent : shape) size *= extent;
  Random random(seed);
  Tensor tensor{std::move(shape), std::vector<double>(size)};
  for (double& value : tensor.data) value = static_cast<float>(random.uniform(-1, 1));
  return tensor;
}

inline Json merged(Json first, const Json& second) {
  first.update(second);
  return first;
}

/// The entries of a sparse record as rows of (row, column, value).
inline Tensor triplets(Probe& probe, const std::string& port) {
  const Tensor starts = probe.value(port, "starts"), columns = probe.value(port, "columns"),
               values = probe.value(port, "values");
  Tensor all{{std::ssize(values.data), 3}, {}};
  for (std::size_t row = 0; row + 1 < starts.data.size(); ++row) {
    for (auto entry = static_cast<std::size_t>(starts.data[row]); entry < starts.data[row + 1]; ++entry) {
      all.data.insert(all.data.end(), {static_cast<double>(row), columns.data[entry], values.data[entry]});
    }
  }
  return all;
}

/// x A for each row of x, where A has these triplets and `width` columns; with `transposed`, x A'.
inline Tensor times_matrix(const Tensor& x, const Tensor& entries, std::int64_t width, bool transposed = false) {
  Tensor y{{x.shape[0], width}, std::vector<double>(x.shape[0] * width)};
  for (std::size_t at = 0; at < entries.data.size(); at += 3) {
    const auto from = static_cast<std::int64_t>(entries.data[at + (transposed ? 1 : 0)]);
    const auto to = static_cast<std::int64_t>(entries.data[at + (transposed ? 0 : 1)]);
    for (std::int64_t row = 0; row < x.shape[0]; ++row) {
      y.data[row * width + to] += entries.data[at + 2] * x.data[row * x.shape[1] + from];
    }
  }
  return y;
}

}  // namespace weft::testing
