#include "table/cells.hpp"

#include <algorithm>
#include <array>

#include "weft/support/strings.hpp"

namespace weft::table {
namespace {

constexpr std::string_view typographic_minus = "\xE2\x88\x92";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The length of the mark between groups of digits that `text` begins with, or 0.
std::size_t group_mark_length(std::string_view text, char decimal_mark) {
  if (text.starts_with(decimal_mark == '.' ? ',' : '.')) return 1;
  // The no-break space and the narrow one.
  return text.starts_with("\xC2\xA0") ? 2 : text.starts_with("\xE2\x80\xAF") ? 3 : 0;
}

}  // namespace

bool needs_guard(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos &&
         !(looks_like_value(cell) && parse_number(cell));
}

bool is_missing(std::string_view cell) {
  if (cell.size() > 4 || (!cell.empty() && is_digit(cell.back()))) return false;
  constexpr std::array<std::string_view, 9> spellings{"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"};
  return std::ranges::count(spellings, lower_case(cell)) > 0;
}

bool looks_like_value(std::string_view cell) {
  if (cell.starts_with(typographic_minus)) cell.remove_prefix(typographic_minus.size());
  const std::size_t first = cell.find_first_not_of("+-.,(");
  return first <= 2 && is_digit(cell[first]);
}

std::optional<double> number_with(char decimal_mark, std::string_view cell) {
  std::array<char, 80> plain;
  std::size_t size = 0;
  if (cell.empty() || cell.size() >= plain.size()) return std::nullopt;
  const bool typographic = cell.starts_with(typographic_minus);
  if (typographic || cell[0] == '-' || cell[0] == '+') {
    plain[size++] = typographic ? '-' : cell[0];
    cell.remove_prefix(typographic ? typographic_minus.size() : 1);
  }
  const bool leading_zero = cell.starts_with('0');
  for (bool first_group = true;; first_group = false) {
    std::size_t digits = 0;
    for (; digits < cell.size() && is_digit(cell[digits]); ++digits) plain[size++] = cell[digits];
    cell.remove_prefix(digits);
    if (!first_group && digits != 3) return std::nullopt;
    const std::size_t mark = group_mark_length(cell, decimal_mark);
    if (mark == 0) break;
    if (digits == 0 || digits > 3 || leading_zero) return std::nullopt;
    cell.remove_prefix(mark);
  }
  for (const char letter : cell) plain[size++] = letter == decimal_mark ? '.' : letter;
  return parse_number({plain.data(), size});
}

std::string plain_name(std::string_view name) {
  name = name.substr(0, std::min(name.find_first_of("([", 1), name.find("（", 1)));
  std::string plain = lower_case(name);
  std::erase_if(
      plain, [](unsigned char letter) { return letter < 0x80 && !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  return plain;
}

}  // namespace weft::table
