// Between JSON text and values.
#pragma once

#include "engine/pipeline/json.hpp"

namespace weft::engine {

/// `text` in quotes, with JSON's escapes.
std::string json_string(const std::string& text);

/// A value from the command line: JSON if it is that, and else text. `label` stands for it in messages.
Json parse_argument(const std::string& label, const std::string& text);

}  // namespace weft::engine
