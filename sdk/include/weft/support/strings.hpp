// Numbers to and from text, whatever the locale, and users' text made safe for pages and messages.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The value, if all of `word` is one number such as "-.5", "+1e-3" or "nan".
std::optional<double> parse_number(std::string_view word);

/// The shortest text that reads back as the same value.
std::string exact_number(double value);
std::string exact_number(float value);

/// For people: whole numbers in full, others to `digits` significant digits, as in "0.9125" and "1.6e-6".
std::string rounded_number(double value, int digits = 4);

/// Such as "312 bytes" and "1.5 GiB".
std::string byte_size(double bytes);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// In double quotes for a message: cut short if long, with control characters replaced.
std::string in_quotes(std::string_view text);

/// The first dozen names, each in_quotes, with commas between them.
std::string quoted_list(const std::vector<std::string>& names);

/// Safe as the content or a quoted attribute of an HTML or SVG element. Bytes that XML forbids become U+FFFD.
std::string escape_markup(std::string_view text);

/// "data:TYPE;base64,..."
std::string data_uri(std::string_view media_type, std::string_view bytes);

}  // namespace weft
