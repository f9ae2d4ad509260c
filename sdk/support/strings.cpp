#include "weft/support/strings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace weft {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

template <class Number, class... Format>
std::string spelled(Number value, Format... format) {
  std::array<char, 64> buffer;
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

/// The length of the UTF-8 character that `text` begins with, or 0 if it is malformed or one that XML forbids.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= ' ' || lead == '\n' || lead == '\t' ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool forbidden = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code < least[length] || forbidden ? 0 : length;
}

/// Removes the first character from `text` and returns it, or U+FFFD in place of an unprintable one.
std::string_view take_character(std::string_view& text) {
  const std::size_t length = printable_length(text);
  const std::string_view character = length == 0 ? replacement_character : text.substr(0, length);
  text.remove_prefix(std::max<std::size_t>(length, 1));
  return character;
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

std::string exact_number(double value) { return spelled(value); }
std::string exact_number(float value) { return spelled(value); }

std::string rounded_number(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  const double size = std::abs(value);
  if (size < 1e15 && (value == std::floor(value) || size >= std::pow(10, digits - 1))) {
    return std::to_string(std::llround(value));
  }
  const auto format = size < 1e-3 || size >= 1e15 ? std::chars_format::scientific : std::chars_format::general;
  const std::string plain = spelled(value, format, format == std::chars_format::general ? digits : digits - 1);
  const std::size_t exponent = plain.find('e');
  if (exponent == std::string::npos) return plain;
  std::string mantissa = plain.substr(0, exponent);
  while (mantissa.find('.') != std::string::npos && (mantissa.back() == '0' || mantissa.back() == '.')) {
    mantissa.pop_back();
  }
  return mantissa + "e" + std::to_string(std::stoi(plain.substr(exponent + 1)));
}

std::string byte_size(double bytes) {
  constexpr std::array units{" bytes", " KiB", " MiB", " GiB", " TiB", " PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return rounded_number(bytes, 3) + units[unit];
}

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string in_quotes(std::string_view text) {
  std::string shown = "\"";
  while (!text.empty() && shown.size() <= 60) {
    const std::string_view character = take_character(text);
    shown += character == "\n" ? "\\n" : character;
  }
  return shown + (text.empty() ? "\"" : "...\"");
}

std::string quoted_list(const std::vector<std::string>& names) {
  std::string list;
  for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 12); ++i)
    list += (i > 0 ? ", " : "") + in_quotes(names[i]);
  return names.size() > 12 ? list + ", ..." : list;
}

std::string escape_markup(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array<std::string_view, 5> entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    const std::string_view character = take_character(text);
    const std::size_t entity = special.find(character[0]);
    escaped += entity == std::string_view::npos ? character : entities[entity];
  }
  return escaped;
}

std::string data_uri(std::string_view media_type, std::string_view bytes) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = "data:" + std::string(media_type) + ";base64,";
  std::size_t end = uri.size();
  uri.resize(end + (bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < count; ++k) group |= static_cast<unsigned char>(bytes[i + k]) << (16 - 8 * k);
    for (std::size_t k = 0; k <= count; ++k) uri[end++] = alphabet[group >> (18 - 6 * k) & 63];
  }
  return uri;
}

}  // namespace weft
