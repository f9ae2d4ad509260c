#include "layers/coupling.hpp"

#include <numbers>

#include "layers/matrix_exponential.hpp"
#include "layers/power_of_two.hpp"
#include "layers/spline.hpp"

namespace curves {
namespace {

/// Where each angle stands in the skew-symmetric generator, as row and column.
constexpr std::array<std::array<int, 2>, 3> planes{{{0, 1}, {0, 2}, {1, 2}}};

std::array<float, 9> generator(weft::ConstView angles, Index size) {
  std::array<float, 9> skew{};
  for (Index angle = 0; angle < angles.size(); ++angle) {
    const auto [row, column] = planes.at(angle);
    skew[row * size + column] = angles.data()[angle];
    skew[column * size + row] = -angles.data()[angle];
  }
  return skew;
}

template <int dimensions>
struct Rotation {
  explicit Rotation(const float* elements) {
    for (int index = 0; index < dimensions * dimensions; ++index) {
      rows[index / dimensions][index % dimensions] = simd::broadcast(elements[index]);
    }
  }

  Lanes along(int row, const Coordinates<dimensions>& point) const {
    Lanes sum = rows[row][0] * point[0];
    for (int axis = 1; axis < dimensions; ++axis) sum += rows[row][axis] * point[axis];
    return sum;
  }

  std::array<Coordinates<dimensions>, dimensions> rows;
};

template <std::size_t dimensions>
void add_multiple(std::array<Lanes, dimensions>& sum, Lanes factor, const std::array<Lanes, dimensions>& direction) {
  for (std::size_t axis = 0; axis < dimensions; ++axis) sum[axis] += factor * direction[axis];
}

/// exp(s), as far as 32 bits go. NaN passes through.
Lanes scale_of(Lanes s) { return power_of_two(simd::clamp(s * std::numbers::log2e_v<float>, -126, 126)); }

// Only the displacement is rotated back, so a layer whose splines are 0 is exactly the identity.
template <int dimensions, class Splines, class Pass>
[[gnu::flatten]] void forward(const Splines splines, const Pass pass) {
  const Rotation<dimensions> rotation(pass.rotation);
  simd::for_each(pass.points, [&](Index at, auto count) {
    const auto x = load_points<dimensions>(pass.in + at, pass.points, count);
    const auto place = splines.locate(rotation.along(0, x));
    auto y = x;
    for (int row = 1; row < dimensions; ++row) {
      const Lanes growth = scale_of(splines.at(2 * row - 2, place).value) - 1.0F;
      add_multiple(y, rotation.along(row, x) * growth + splines.at(2 * row - 1, place).value, rotation.rows[row]);
    }
    for (int axis = 0; axis < dimensions; ++axis) simd::store(pass.out + axis * pass.points + at, y[axis], count);
  });
}

template <int dimensions, class Splines, class Pass>
[[gnu::flatten]] void backward(const Splines splines, const Pass pass, Lanes* moments) {
  const Rotation<dimensions> rotation(pass.rotation);
  std::array<Coordinates<dimensions>, dimensions> d_rows{};
  simd::for_each(pass.points, [&](Index at, auto count) {
    const auto x = load_points<dimensions>(pass.in + at, pass.points, count);
    const auto d_y = load_points<dimensions>(pass.d_out + at, pass.points, count);
    const auto place = splines.locate(rotation.along(0, x));
    std::array<Lanes, 2 * (dimensions - 1)> d_values;
    auto d_x = d_y;
    Lanes d_fraction{};
    for (int row = 1; row < dimensions; ++row) {
      const auto s = splines.at(2 * row - 2, place), t = splines.at(2 * row - 1, place);
      const Lanes scale = scale_of(s.value), u = rotation.along(row, x), d_shift = rotation.along(row, d_y);
      const Lanes d_u = d_shift * (scale - 1.0F);
      d_values[2 * row - 2] = d_shift * u * scale;
      d_values[2 * row - 1] = d_shift;
      d_fraction += d_values[2 * row - 2] * s.slope + d_shift * t.slope;
      add_multiple(d_rows[row], u * (scale - 1.0F) + t.value, d_y);
      add_multiple(d_rows[row], d_u, x);
      add_multiple(d_x, d_u, rotation.rows[row]);
    }
    add_multiple(d_rows[0], d_fraction * place.rate, x);
    add_multiple(d_x, d_fraction * place.rate, rotation.rows[0]);
    splines.gather(place, d_values, moments);
    if (pass.d_in == nullptr) return;
    for (int axis = 0; axis < dimensions; ++axis) simd::add_to(pass.d_in + axis * pass.points + at, d_x[axis], count);
  });
  if (pass.d_splines != nullptr) splines.add_gradients(moments, pass.d_splines);
  for (int index = 0; index < dimensions * dimensions && pass.d_rotation != nullptr; ++index) {
    pass.d_rotation[index] += simd::sum(d_rows[index / dimensions][index % dimensions]);
  }
}

}  // namespace

void Coupling::declare(weft::Declaration& node) {
  node.integer("knots", "Of each of the splines s and t.").by_default(24).range(2, 1024);
  node.choice("spline", {"linear", "cubic"}, "With cubic splines the curvature is continuous.").by_default("linear");
  node.number("reach", "The knots span this distance either side of the origin.").by_default(1.25).range(1e-6, 1e6);
  node.number("spread", "The splines start uniform within this; at 0 the layer starts as the identity.")
      .by_default(0)
      .at_least(0);
}

Coupling::Coupling(const weft::Parameters& parameters)
    : knots_(parameters.integer("knots")),
      reach_(static_cast<float>(parameters.number("reach"))),
      cubic_(parameters.text("spline") == "cubic") {}

void Coupling::shapes(weft::Shapes& shapes) {
  dimensions_ = dimensions_of(shapes.input(0));
  shapes.weight("angles", {dimensions_ == 2 ? 1 : 3}, weft::Init::uniform(std::numbers::pi));
  // The name keeps weights of one kind from being loaded as the other.
  shapes.weight(cubic_ ? "cubic_splines" : "splines", {dimensions_ - 1, 2, knots_},
                weft::Init::uniform(shapes.number("spread")));
  shapes.prepared("rotation", {dimensions_, dimensions_});
  shapes.cost((cubic_ ? 0.6 : 0.4) * static_cast<double>(shapes.input(0).size()));
}

void Coupling::prepare(weft::Weight angles, weft::Prepared rotation) const {
  matrix_exponential(static_cast<int>(dimensions_), generator(angles, dimensions_).data(), rotation.data());
}

void Coupling::prepare_backward(weft::Weight angles, weft::PreparedGrad d_rotation, weft::WeightGrad d_angles) const {
  if (!d_angles) return;
  std::array<float, 9> d_skew{};
  matrix_exponential_backward(static_cast<int>(dimensions_), generator(angles, dimensions_).data(), d_rotation.data(),
                              d_skew.data());
  for (Index angle = 0; angle < angles.size(); ++angle) {
    const auto [row, column] = planes.at(angle);
    d_angles.data()[angle] += d_skew[row * dimensions_ + column] - d_skew[column * dimensions_ + row];
  }
}

template <class Body>
void Coupling::dispatch(const Pass& pass, weft::Scratch scratch, const Body& body) const {
  with_dimensions(dimensions_, [&](auto size) {
    constexpr int functions = 2 * (decltype(size)::value - 1);
    if (cubic_) return body(size, Splines<functions, 3>(pass.splines, knots_, reach_, scratch));
    body(size, Splines<functions, 1>(pass.splines, knots_, reach_, scratch));
  });
}

void Coupling::apply(const Pass& pass, weft::Scratch scratch) const {
  dispatch(pass, scratch, [&](auto size, const auto& splines) { forward<size>(splines, pass); });
}

void Coupling::differentiate(const Pass& pass, weft::Scratch scratch) const {
  dispatch(pass, scratch,
           [&](auto size, const auto& splines) { backward<size>(splines, pass, splines.new_moments(scratch)); });
}

}  // namespace curves
