// What the text of one cell means.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft::table {

/// Whether a spreadsheet would run the text as a formula, or it could be taken for text that was guarded against that.
bool needs_guard(std::string_view cell);

bool is_missing(std::string_view cell);

/// Whether the cell begins as a number, a date or a time does.
bool looks_like_value(std::string_view cell);

/// The number that the cell spells with this decimal mark, '.' or ','. The other may group digits in threes.
std::optional<double> number_with(char decimal_mark, std::string_view cell);

/// A column name without case, punctuation or a unit in brackets.
std::string plain_name(std::string_view name);

}  // namespace weft::table
