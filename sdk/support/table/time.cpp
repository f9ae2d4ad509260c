#include "weft/support/time.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "weft/support/strings.hpp"

namespace weft {
namespace {

constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                  "may",       "june",     "july",     "august",
                                                  "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

struct Field {
  int value = 0;
  int digits = 0;  ///< None for a month's name.
};

/// Takes pieces off the front of the text. A piece that is not there leaves the text as it was.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  char next() const { return done() ? '\0' : rest_[0]; }

  bool take(std::string_view word) {
    const auto same = [](char letter, char lower) { return letter == lower || (lower >= 'a' && letter + 32 == lower); };
    if (rest_.size() < word.size() || !std::equal(rest_.begin(), rest_.begin() + word.size(), word.begin(), same))
      return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void skip(std::string_view letters) {
    while (!done() && std::ranges::find(letters, rest_[0]) != letters.end()) rest_.remove_prefix(1);
  }

  Field number(int most_digits) {
    Field field;
    for (; field.digits < most_digits && next() >= '0' && next() <= '9'; ++field.digits, rest_.remove_prefix(1)) {
      field.value = 10 * field.value + (next() - '0');
    }
    return field;
  }

  /// The position, from 1, of the name that comes next in full or cut to three or four letters; else 0.
  template <std::size_t Count>
  int name(const std::array<std::string_view, Count>& names) {
    for (std::size_t i = 0; i < Count && next() >= 'A'; ++i) {
      if (take(names[i]) || take(names[i].substr(0, 4)) || take(names[i].substr(0, 3))) return static_cast<int>(i) + 1;
    }
    return 0;
  }

 private:
  std::string_view rest_;
};

std::optional<double> seconds_at(int year, int month, int day) {
  if (month > 12 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_date(Cursor& cursor, DateOrder order) {
  cursor.name(weekdays);
  cursor.skip(", ");
  std::array<Field, 3> fields;
  bool dotted = false;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = cursor.number(8);
    const auto [value, digits] = fields[i];
    if (i == 0 && digits == 8) return seconds_at(value / 10000, value / 100 % 100, value % 100);
    if (digits == 0 && (fields[i].value = cursor.name(months)) == 0) return std::nullopt;
    if (i == 2) break;
    if (digits > 0 && cursor.next() >= 'A')
      cursor.take("st") || cursor.take("nd") || cursor.take("rd") || cursor.take("th");
    dotted = cursor.next() == '.';
    cursor.skip("-/., ");
  }
  auto [first, second, third] = fields;
  if (first.digits == 4) return third.digits > 0 ? seconds_at(first.value, second.value, third.value) : std::nullopt;
  const bool named = first.digits == 0 || second.digits == 0;
  if (named && third.digits == 2) third = {third.value + (third.value < 69 ? 2000 : 1900), 4};
  if (third.digits != 4 || first.digits + second.digits == 0) return std::nullopt;
  // Nobody writes the month first between dots.
  const bool month_first = named ? first.digits == 0 : order == DateOrder::month_first && !dotted;
  if (month_first) std::swap(first, second);
  return seconds_at(third.value, second.value, first.value);
}

/// After a date the colons may be left out, as in 20240131T1800.
std::optional<double> take_clock(Cursor& cursor, bool after_date) {
  Field hour = cursor.number(2), minute, second;
  const bool colons = cursor.take(":");
  minute = cursor.number(2);
  if (hour.digits == 0 || (!colons && !after_date) || minute.digits == 1 || (colons && minute.digits == 0))
    return std::nullopt;
  if (!colons || cursor.take(":")) second = cursor.number(2);
  double fraction = 0;
  if (second.digits == 2 && (cursor.take(".") || cursor.take(","))) {
    for (double place = 0.1; cursor.next() >= '0' && cursor.next() <= '9'; place /= 10)
      fraction += place * cursor.number(1).value;
  }
  cursor.skip(" ");
  cursor.take("\xE2\x80\xAF");  // The narrow space that newer systems put before AM and PM.
  if (const bool morning = cursor.take("am"); morning || cursor.take("pm")) {
    if (hour.value > 12) return std::nullopt;
    hour.value = hour.value % 12 + (morning ? 0 : 12);
  }
  const double seconds = 3600 * hour.value + 60 * minute.value + second.value + fraction;
  if (minute.value > 59 || second.value > 60 || seconds > 86400) return std::nullopt;
  return seconds;
}

/// Seconds ahead of UTC.
std::optional<double> take_offset(Cursor& cursor) {
  cursor.skip(" ");
  if (!cursor.take("z") && !cursor.take("utc")) cursor.take("gmt");
  const bool behind = cursor.take("-");
  if (!behind && !cursor.take("+")) return 0;
  const Field hours = cursor.number(2);
  cursor.take(":");
  const Field minutes = cursor.number(2);
  if (hours.digits == 0 || hours.value > 14 || minutes.value > 59) return std::nullopt;
  return (behind ? -60 : 60) * (60 * hours.value + minutes.value);
}

}  // namespace

std::optional<double> parse_time(std::string_view text, DateOrder order) {
  text = trimmed(text);
  Cursor cursor(text);
  const std::optional<double> date = take_date(cursor, order);
  if (date && cursor.done()) return date;
  if (!date) cursor = Cursor(text);
  if (date) cursor.skip("Tt ,_");
  const std::optional<double> clock = take_clock(cursor, date.has_value());
  const std::optional<double> offset = take_offset(cursor);
  if (!clock || !offset || !cursor.done()) return std::nullopt;
  return date.value_or(0) + *clock - *offset;
}

}  // namespace weft
