// NumPy's npy and npz formats: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/support/array.hpp"

namespace weft {

bool is_npy(std::string_view bytes);
bool is_npz(std::string_view bytes);

/// Either byte order and either memory order. float16 becomes f32 and bool u8; integers other than uint8 become i32,
/// or f64 when one of them does not fit.
Array parse_npy(std::string_view bytes, const std::string& name);
std::vector<NamedArray> parse_npz(std::string_view bytes, const std::string& name);

/// What precedes the row-major data in an npy file.
std::string npy_header(Array::Type type, std::span<const std::int64_t> shape);
std::string serialise_npy(const Array& array);
std::string serialise_npz(const std::vector<NamedArray>& arrays);

}  // namespace weft
