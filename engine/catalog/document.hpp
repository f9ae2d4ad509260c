#pragma once

#include <nlohmann/json.hpp>

namespace weft::engine {

using Document = nlohmann::ordered_json;

/// A plugin's text that is not UTF-8 is replaced, not refused.
inline std::string printed(const Document& document) {
  return document.dump(1, ' ', false, Document::error_handler_t::replace) + "\n";
}

/// Null for text that is absent or is no JSON.
inline Document parsed(const char* text) {
  const Document document = Document::parse(text != nullptr ? text : "", nullptr, false);
  return document.is_discarded() ? Document() : document;
}

}  // namespace weft::engine
