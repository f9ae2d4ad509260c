// exp(W) for a row-major matrix of size 2 or 3, computed in double precision. Its determinant exp(tr W) is positive.
#pragma once

namespace curves {

void matrix_exponential(int size, const float* w, float* exponential);

/// Adds to `d_w` what the gradient `d_exponential` contributes.
void matrix_exponential_backward(int size, const float* w, const float* d_exponential, float* d_w);

}  // namespace curves
