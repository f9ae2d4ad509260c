#include "table/split.hpp"

#include <array>
#include <cstring>

#include "table/cells.hpp"

namespace weft::table {
namespace {

/// Relies on the zero byte that follows a string's last character, and on there being none before it.
class Splitter {
 public:
  Splitter(std::string& text, const SplitOptions& options)
      : options_(options), grid_{text.data()}, at_(text.data()), end_(text.data() + text.size()) {
    for (const char letter : {'\0', '\n', '\r', options.separator})
      ends_cell_[static_cast<unsigned char>(letter)] = true;
    if (options.separator == blanks) ends_cell_['\t'] = true;
  }

  Grid run() && {
    while (at_ != end_ && grid_.rows.size() < options_.most_rows && grid_.unclosed_quote_line == 0) {
      read_line();
      if (grid_.rows.size() == 1000 && options_.most_rows == SIZE_MAX) reserve_for_the_rest();
    }
    grid_.rows.push_back({static_cast<std::uint32_t>(grid_.cells.size()), line_});
    return std::move(grid_);
  }

 private:
  static bool ends_line(char letter) { return letter == '\n' || letter == '\r' || letter == '\0'; }
  bool is_padding(char letter) const { return letter == ' ' || (letter == '\t' && options_.separator != '\t'); }

  void skip_padding() {
    while (is_padding(*at_)) ++at_;
  }

  void reserve_for_the_rest() {
    const double times = 1.05 * static_cast<double>(end_ - grid_.text) / static_cast<double>(at_ - grid_.text);
    grid_.cells.reserve(static_cast<std::size_t>(times * static_cast<double>(grid_.cells.size())));
    grid_.rows.reserve(static_cast<std::size_t>(times * static_cast<double>(grid_.rows.size())));
  }

  std::string_view rest_of_line() const { return {at_, std::strcspn(at_, "\r\n")}; }

  bool at_comment() const {
    if (*at_ == '%' || (*at_ == '/' && at_[1] == '/') || (*at_ == '`' && at_[1] == '`')) return true;
    if (*at_ != '#') return false;
    for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
      if (std::strncmp(at_, error, std::strlen(error)) == 0) return false;
    }
    // A hashtag begins a row, if that is as wide as the one before it.
    const bool word = (at_[1] | 0x20) >= 'a' && (at_[1] | 0x20) <= 'z';
    if (!word || grid_.rows.empty() || options_.separator == blanks) return true;
    const std::size_t width = grid_.cells.size() - grid_.rows.back().first_cell;
    return static_cast<std::size_t>(std::ranges::count(rest_of_line(), options_.separator)) + 1 != width;
  }

  void read_line() {
    skip_padding();
    if (at_comment()) {
      const std::string_view comment = rest_of_line();
      if (grid_.rows.empty()) {
        grid_.last_leading_comment = comment;
        grid_.last_leading_comment_line = line_;
      }
      at_ += comment.size();
    } else {
      read_row();
    }
    if (*at_ == '\r' && at_[1] == '\n') ++at_;
    if (at_ != end_) ++at_;
    ++line_;
  }

  void read_row() {
    std::vector<Table::Cell>& cells = grid_.cells;
    const Table::Row row{static_cast<std::uint32_t>(cells.size()), line_};
    std::size_t filled = cells.size();
    while (true) {
      read_cell();
      if (cells.back().size > 0) filled = cells.size();
      if (options_.separator == blanks) skip_padding();
      if (ends_line(*at_)) break;
      if (options_.separator != blanks) {
        ++at_;
        skip_padding();
      } else if (*at_ == '#' && (at_[1] == ' ' || ends_line(at_[1]))) {
        at_ += rest_of_line().size();
        break;
      }
    }
    const bool empty = filled == row.first_cell;
    if (empty || options_.ragged) cells.resize(filled);
    if (!empty || options_.keep_empty_rows) grid_.rows.push_back(row);
  }

  void read_cell() {
    if (*at_ == '"' && read_quoted_cell()) return;
    const char* start = at_;
    char* stop = at_;
    while (!ends_cell_[static_cast<unsigned char>(*stop)]) ++stop;
    at_ = stop;
    while (stop != start && is_padding(stop[-1])) --stop;
    add_cell(start, stop);
  }

  /// False if the quote is only a part of the cell's text, as in `"Big" Ben`.
  bool read_quoted_cell() {
    char* close = std::strchr(at_ + 1, '"');
    while (close != nullptr && close[1] == '"') close = std::strchr(close + 2, '"');
    if (close == nullptr) {
      grid_.unclosed_quote_line = line_;
      return false;
    }
    char* after = close + 1;
    while (options_.separator != blanks && is_padding(*after)) ++after;
    if (!ends_cell_[static_cast<unsigned char>(*after)]) return false;

    char* start = at_ + 1;
    char* stop = start;
    for (const char* from = start; from != close; from += *from == '"' ? 2 : 1) {
      line_ += *from == '\n' || (*from == '\r' && from[1] != '\n') ? 1 : 0;
      *stop++ = *from;
    }
    while (start != stop && *start == ' ') ++start;
    while (start != stop && stop[-1] == ' ') --stop;
    add_cell(start, stop);
    at_ = after;
    grid_.has_quotes = true;
    return true;
  }

  void add_cell(const char* start, const char* stop) {
    if (*start == '\'' && needs_guard({start, stop})) ++start;
    grid_.cells.push_back({static_cast<std::uint32_t>(start - grid_.text), static_cast<std::uint32_t>(stop - start)});
  }

  SplitOptions options_;
  Grid grid_;
  char* at_;
  char* end_;
  std::uint32_t line_ = 1;
  std::array<bool, 256> ends_cell_{};
};

}  // namespace

std::vector<std::string_view> Grid::row(std::size_t index) const {
  std::vector<std::string_view> texts;
  for (std::size_t i = rows[index].first_cell; i < rows[index + 1].first_cell; ++i) {
    texts.emplace_back(text + cells[i].start, cells[i].size);
  }
  return texts;
}

Grid split(std::string& text, const SplitOptions& options) { return Splitter(text, options).run(); }

}  // namespace weft::table
