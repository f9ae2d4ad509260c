// In f32 no one step suits every function: a long one meets curvature and kinks, and a short one drowns in rounding.
// So steps shrink until one agrees, but only for as long as rounding leaves the comparison its power to fail.
#include "engine/verify/finite_differences.hpp"

#include <fmt/format.h>
#include <weft/random.hpp>

#include <cmath>
#include <numeric>

namespace weft::engine {
namespace {

constexpr std::array relative_steps{0x1p-6, 0x1p-8, 0x1p-10, 0x1p-12, 0x1p-14};
/// An output's rounding error, relative to its size.
constexpr double rounding = 4 * std::numeric_limits<float>::epsilon();
/// Allowed errors, as shares of the element's own gradient and of the largest in its tensor.
constexpr double own_share = 0.004;
constexpr double tensor_share = 0.002;
/// A shorter step counts only while its rounding error is below this share of the largest gradient.
constexpr double noise_share = 0.02;
constexpr Index elements_per_tensor = 48;

struct Mismatch : Fault {
  using Fault::Fault;
};

struct Slope {
  double value = 0;
  double noise = 0;
};

class Prober {
 public:
  Prober(const Subject& subject, const std::vector<Operand>& seeds, Operands point)
      : subject_(subject), seeds_(seeds), operands_(std::move(point)), centre_(subject.forward(operands_)[outputs]) {}

  Operands& operands() { return operands_; }

  /// The one-sided slope along one element of operands(); not a number outside the node's domain.
  Slope slope(float& element, double step) {
    const float before = element;
    element = static_cast<float>(before + step);
    const double moved = static_cast<double>(element) - before;
    Slope rise{std::numeric_limits<double>::quiet_NaN()};
    try {
      rise = change(subject_.forward(operands_)[outputs]);
    } catch (const PipelineError&) {
      // The node refuses the moved value.
    }
    element = before;
    return {rise.value / moved, rise.noise / std::abs(moved)};
  }

 private:
  Slope change(const std::vector<Operand>& moved) const {
    double rise = 0;
    double changed = 0;
    double largest = 0;
    for (std::size_t port = 0; port < seeds_.size(); ++port) {
      for (std::size_t field = 0; field < seeds_[port].tensors.size(); ++field) {
        const std::span<const float> seed = seeds_[port].tensors[field].floats();
        const std::span<const float> centre = centre_[port].tensors[field].floats();
        const std::span<const float> shifted = moved[port].tensors[field].floats();
        for (std::size_t index = 0; index < seed.size(); ++index) {
          const double before = static_cast<double>(seed[index]) * centre[index];
          const double after = static_cast<double>(seed[index]) * shifted[index];
          if (!std::isfinite(before)) continue;
          rise += after - before;
          changed += after != before ? before * before : 0;
          largest = std::max(largest, std::abs(before));
        }
      }
    }
    return {rise, rounding * std::max(std::sqrt(changed), largest)};
  }

  const Subject& subject_;
  const std::vector<Operand>& seeds_;
  Operands operands_;
  std::vector<Operand> centre_;
};

struct Finding {
  enum { agrees, differs, undecided } verdict = undecided;
  double slope = 0;
};

Finding examine(Prober& prober, float& element, double typical, double claimed, double largest) {
  const double tolerance = own_share * std::abs(claimed) + tensor_share * largest;
  Finding finding;
  for (const double relative : relative_steps) {
    const double step = relative * std::max<double>(std::abs(element), typical);
    const Slope right = prober.slope(element, step);
    const Slope left = prober.slope(element, -step);
    const double central = (left.value + right.value) / 2;
    if (!std::isfinite(central)) continue;
    const double noise = std::max(left.noise, right.noise);
    if (finding.verdict == Finding::differs && noise > noise_share * largest) break;
    // With a kink on one side, the slope on the other is the gradient.
    for (const double slope : {central, left.value, right.value}) {
      if (std::abs(slope - claimed) <= tolerance + noise) return {Finding::agrees};
    }
    finding = {Finding::differs, central};
  }
  return finding;
}

/// All of a small tensor; of a larger one both ends, where loops go wrong, and a random choice.
std::vector<Index> chosen_elements(Index count) {
  std::vector<Index> all(count);
  std::iota(all.begin(), all.end(), 0);
  if (count <= elements_per_tensor) return all;
  Random(count).shuffle(all);
  all.resize(elements_per_tensor - 2);
  all.insert(all.end(), {0, count - 1});
  return all;
}

/// The root mean square, or 1 for zeros.
double typical_size(const Tensor& tensor) {
  double squares = 0;
  for (const double element : tensor.floats()) squares += element * element;
  return squares > 0 ? std::sqrt(squares / static_cast<double>(tensor.size())) : 1;
}

Index compare(Prober& prober, Tensor& values, const Tensor& gradient) {
  double largest = 0;
  const double typical = typical_size(values);
  for (Index index = 0; index < gradient.size(); ++index) {
    if (!std::isfinite(gradient.at(index))) throw Fault("gradient: ", gradient.place_of(index), " is not finite");
    largest = std::max(largest, std::abs(gradient.at(index)));
  }
  Index compared = 0;
  for (const Index index : chosen_elements(gradient.size())) {
    const Finding finding = examine(prober, values.floats()[index], typical, gradient.at(index), largest);
    if (finding.verdict == Finding::differs) {
      throw Mismatch(fmt::format("gradient: {} is {:.5g}, but finite differences give {:.5g}", gradient.place_of(index),
                                 gradient.at(index), finding.slope));
    }
    compared += finding.verdict == Finding::agrees ? 1 : 0;
  }
  return compared;
}

Index compare_at(const Subject& subject, const Operands& point, const Operands& differentiated) {
  Prober prober(subject, differentiated[output_gradients], point);
  Index compared = 0;
  for (const auto& [values, gradients] : {std::pair(inputs, input_gradients), std::pair(weights, weight_gradients)}) {
    for (std::size_t index = 0; index < differentiated[gradients].size(); ++index) {
      const std::vector<Tensor>& fields = differentiated[gradients][index].tensors;
      for (std::size_t field = 0; field < fields.size(); ++field) {
        compared += compare(prober, prober.operands()[values][index].tensors[field], fields[field]);
      }
    }
  }
  return compared;
}

}  // namespace

Index compare_with_finite_differences(const Subject& subject, const Operands& differentiated) {
  try {
    return compare_at(subject, subject.operands(), differentiated);
  } catch (const Mismatch&) {
    // An example may lie right on kinks, as zeros before a ReLU do. A wrong gradient is wrong nearby too.
  }
  Operands point = subject.operands();
  Random random(3);
  for (std::size_t input = 0; input < point[inputs].size(); ++input) {
    for (std::size_t field = 0; field < differentiated[input_gradients][input].tensors.size(); ++field) {
      Tensor& tensor = point[inputs][input].tensors[field];
      if (tensor.constant) continue;
      const double reach = 0.1 * typical_size(tensor);
      for (float& element : tensor.floats()) element += static_cast<float>(random.uniform(0.2, 1) * reach);
    }
  }
  Operands seeded = subject.with_gradients(subject.forward(point));
  seeded[output_gradients] = differentiated[output_gradients];
  return compare_at(subject, point, subject.backward(seeded));
}

}  // namespace weft::engine
