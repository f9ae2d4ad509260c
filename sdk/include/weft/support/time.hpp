// Dates and times as people write them.
#pragma once

#include <optional>
#include <string_view>

namespace weft {

/// How to read a date such as 01/02/2024, whose year comes last and whose month is a number.
enum class DateOrder { day_first, month_first };

/// Seconds since 1970 UTC of a date, a date and time, or a time of day; nothing if the text is not one. Reads ISO 8601,
/// month names, AM and PM, and offsets from UTC.
std::optional<double> parse_time(std::string_view text, DateOrder order = DateOrder::day_first);

}  // namespace weft
