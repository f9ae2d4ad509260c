#include "layers/matrix_exponential.hpp"

#include <Eigen/Core>

#include <array>
#include <cmath>

namespace curves {
namespace {

using Matrix2 = Eigen::Matrix<double, 2, 2, Eigen::RowMajor>;
using Matrix3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

template <class Matrix>
Matrix read(const float* elements) {
  constexpr int size = Matrix::RowsAtCompileTime;
  return Eigen::Map<const Eigen::Matrix<float, size, size, Eigen::RowMajor>>(elements).template cast<double>();
}

template <int size>
auto map(float* elements) {
  return Eigen::Map<Eigen::Matrix<float, size, size, Eigen::RowMajor>>(elements);
}

constexpr std::array<double, 20> inverse_factorials = [] {
  std::array<double, 20> values{1};
  for (std::size_t n = 1; n < values.size(); ++n) values[n] = values[n - 1] / static_cast<double>(n);
  return values;
}();

/// With B the traceless part of W and B^2 = q I, exp(W) = scale (even I + odd B). No eigenvectors are needed, so
/// repeated eigenvalues are no special case.
struct ClosedForm {
  explicit ClosedForm(const Matrix2& w)
      : traceless(w - w.trace() / 2 * Matrix2::Identity()), scale(std::exp(w.trace() / 2)) {
    const double q = traceless(0, 0) * traceless(0, 0) + traceless(0, 1) * traceless(1, 0);
    if (std::abs(q) < 2) {
      for (std::size_t terms = 8; terms > 0; --terms) {
        even = even * q + inverse_factorials[2 * terms - 2];
        odd = odd * q + inverse_factorials[2 * terms - 1];
        odd_slope = odd_slope * q + static_cast<double>(terms) * inverse_factorials[2 * terms + 1];
      }
      return;
    }
    const double root = std::sqrt(std::abs(q));
    even = q > 0 ? std::cosh(root) : std::cos(root);
    odd = (q > 0 ? std::sinh(root) : std::sin(root)) / root;
    odd_slope = (even - odd) / (2 * q);
  }

  Matrix2 value() const { return scale * (even * Matrix2::Identity() + odd * traceless); }

  Matrix2 gradient(const Matrix2& d_value) const {
    const double half_trace = d_value.trace() / 2;
    const double along_traceless = odd * half_trace + odd_slope * d_value.cwiseProduct(traceless).sum();
    return d_value.cwiseProduct(value()).sum() / 2 * Matrix2::Identity() +
           scale * (odd * (d_value - half_trace * Matrix2::Identity()) + along_traceless * traceless.transpose());
  }

  Matrix2 traceless;
  double scale, even = 0, odd = 0, odd_slope = 0;
};

/// exp(W) and its derivative in a direction, by scaling, Taylor's series and squaring.
std::pair<Matrix3, Matrix3> with_derivative(Matrix3 w, Matrix3 direction) {
  int exponent = 0;
  std::frexp(w.cwiseAbs().sum(), &exponent);
  const int halvings = std::clamp(exponent + 1, 0, 140);
  w *= std::ldexp(1.0, -halvings);
  direction *= std::ldexp(1.0, -halvings);
  Matrix3 value = Matrix3::Zero(), derivative = Matrix3::Zero();
  for (int degree = 10; degree >= 0; --degree) {
    derivative = direction * value + w * derivative;
    value = w * value + inverse_factorials[degree] * Matrix3::Identity();
  }
  for (int squaring = 0; squaring < halvings; ++squaring) {
    derivative = derivative * value + value * derivative;
    value = value * value;
  }
  return {value, derivative};
}

}  // namespace

void matrix_exponential(int size, const float* w, float* exponential) {
  if (size == 2) {
    map<2>(exponential) = ClosedForm(read<Matrix2>(w)).value().cast<float>();
  } else {
    map<3>(exponential) = with_derivative(read<Matrix3>(w), Matrix3::Zero()).first.cast<float>();
  }
}

void matrix_exponential_backward(int size, const float* w, const float* d_exponential, float* d_w) {
  if (size == 2) {
    map<2>(d_w) += ClosedForm(read<Matrix2>(w)).gradient(read<Matrix2>(d_exponential)).cast<float>();
  } else {
    map<3>(d_w) += with_derivative(read<Matrix3>(w).transpose(), read<Matrix3>(d_exponential)).second.cast<float>();
  }
}

}  // namespace curves
