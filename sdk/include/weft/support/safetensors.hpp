// The safetensors format: https://github.com/huggingface/safetensors
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "weft/support/array.hpp"

namespace weft {

struct Safetensors {
  std::vector<NamedArray> arrays;
  std::map<std::string, std::string> metadata;
};

/// The same contents always give the same bytes.
std::string serialise_safetensors(const Safetensors& contents);

/// Arrays come in the order of their data. F16 and BF16 become f32, BOOL u8, and other integers i32 if they fit.
Safetensors parse_safetensors(std::string_view bytes, const std::string& name);

}  // namespace weft
