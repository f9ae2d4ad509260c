#include "table/layout.hpp"

#include <map>
#include <set>

#include "table/cells.hpp"

namespace weft::table {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t sample_rows = 100, sample_bytes = 1 << 18, most_title_rows = 10;

std::vector<Cells> sample_of(const Grid& grid) {
  std::vector<Cells> rows;
  for (std::size_t row = 0; row < std::min(grid.size(), sample_rows); ++row) rows.push_back(grid.row(row));
  return rows;
}

std::size_t filled(const Cells& row) { return row.size() - std::ranges::count(row, ""); }

bool is_bracketed(std::string_view cell) { return cell.starts_with('(') || cell.starts_with('['); }

class KnownNames {
 public:
  explicit KnownNames(const TableOptions& options) {
    for (const std::string& name : options.names) names_.insert(plain_name(name));
  }

  std::size_t count_in(const Cells& row) const {
    if (names_.empty()) return 0;
    return std::ranges::count_if(
        row, [&](std::string_view cell) { return !looks_like_value(cell) && names_.contains(plain_name(cell)); });
  }

 private:
  std::set<std::string> names_;
};

/// The width of most rows, where rows of words, which may be titles, count less.
std::size_t usual_width(const std::vector<Cells>& rows) {
  std::map<std::size_t, int> votes{{0, 0}};
  for (const Cells& row : rows) {
    if (!row.empty()) votes[row.size()] += std::ranges::any_of(row, looks_like_value) ? 4 : 1;
  }
  return std::max_element(votes.rbegin(), votes.rend(), [](auto a, auto b) { return a.second < b.second; })->first;
}

struct Fit {
  double rows = 0;       ///< Rows that the separator splits evenly.
  double numbers = 0;    ///< The share of their cells that are numbers, summed over those rows.
  double pure_rows = 0;  ///< Those of them that are all numbers.
  bool header = false;   ///< Whether one of them is all known names.

  double score() const { return rows + numbers + (header ? 2 * sample_rows : 0); }
};

Fit fit_of(std::string sample, char separator, const TableOptions& options, const KnownNames& known) {
  const std::vector<Cells> rows = sample_of(split(sample, {separator, options.ragged, false, sample_rows}));
  const std::size_t width = usual_width(rows);
  const auto is_number = [](std::string_view cell) {
    return !cell.ends_with(',') && (number_with('.', cell) || number_with(',', cell));
  };
  Fit fit;
  for (const Cells& row : rows) {
    if (!options.ragged && row.size() != width) continue;
    if (&row == rows.data() && !options.ragged && width == 1 && rows.size() > 1) {
      fit.header = known.count_in(row) == 1 && is_number(rows[1][0]) && row[0].find_first_of(",;|\t ") == row[0].npos;
    }
    if (row.size() < 2) continue;
    fit.rows += 1;
    const double share = static_cast<double>(std::ranges::count_if(row, is_number)) / static_cast<double>(row.size());
    fit.numbers += share;
    fit.pure_rows += share == 1 ? 1 : 0;
    fit.header = fit.header || known.count_in(row) == row.size();
  }
  return fit;
}

/// Finds the header and the first row of data among the rows of the sample.
class Survey {
 public:
  Survey(const Grid& grid, char separator, const TableOptions& options)
      : grid_(grid),
        separator_(separator),
        ragged_(options.ragged),
        known_(options),
        rows_(sample_of(grid)),
        width_(usual_width(rows_)) {
    // Whatever stands above the data, the later rows show which columns hold numbers or dates.
    std::vector<int> balance;
    for (std::size_t row = rows_.size() / 2; row < rows_.size(); ++row) {
      balance.resize(std::max(balance.size(), rows_[row].size()));
      for (std::size_t column = 0; column < rows_[row].size(); ++column) {
        const std::string_view cell = rows_[row][column];
        balance[column] += looks_like_value(cell) ? 3 : is_missing(cell) ? 0 : -2;
      }
    }
    for (const int values : balance) holds_values_.push_back(values > 0);
  }

  Layout layout() const {
    Layout layout{.width = width_};
    std::optional<std::size_t> header;
    if (std::ranges::count(holds_values_, true) > 0) {
      layout.first_row = first_row_with_values();
      header = header_above(layout.first_row);
      // Only a row of units may stand between the header and the data. Anything else is data, to be judged as such.
      if (header && !(*header + 2 == layout.first_row && is_units(rows_[*header + 1]))) layout.first_row = *header + 1;
    } else {
      header = header_among_words();
      layout.first_row = header ? *header + 1 : after_title();
    }
    if (header) {
      layout.header = names_in(rows_[*header]);
      layout.header_line = grid_.rows[*header].line;
      layout.width = layout.header.size();
    } else if (!grid_.last_leading_comment.empty()) {
      take_commented_header(layout);
    }
    return layout;
  }

 private:
  bool followed_by_gap(std::size_t row) const { return grid_.rows[row + 1].line > grid_.rows[row].line + 1; }

  /// Whether a word of the row comes again further down, as the name of a vertex would and that of a column would not.
  bool recurs(std::size_t row) const {
    std::set<std::string_view> words(rows_[row].begin(), rows_[row].end());
    words.erase("");
    const auto is_one = [&](std::string_view cell) { return words.contains(cell); };
    for (std::size_t later = row + 1; later < rows_.size(); ++later) {
      if (rows_[later] != rows_[row] && std::ranges::any_of(rows_[later], is_one)) return true;
    }
    return false;
  }

  bool is_data(std::size_t index) const {
    const Cells& row = rows_[index];
    if (row.empty()) return false;
    const auto all_values = static_cast<std::size_t>(std::ranges::count_if(row, looks_like_value));
    if (ragged_) {
      const bool like_the_rest = 2 * all_values >= row.size() || (known_.count_in(row) == 0 && recurs(index));
      return looks_like_value(row[0]) || (like_the_rest && !followed_by_gap(index));
    }
    if (row.size() != width_) return filled(row) == all_values;
    std::size_t values = 0, words = 0;
    for (std::size_t column = 0; column < std::min(row.size(), holds_values_.size()); ++column) {
      if (!holds_values_[column] || row[column].empty() || row[column] == "-") continue;
      ++(looks_like_value(row[column]) || is_missing(row[column]) ? values : words);
    }
    // Dashes alone say that the columns have no units.
    const std::size_t others = filled(row) - std::ranges::count(row, "-");
    if (values + words == 0) return others >= 2 && known_.count_in(row) == 0 && !followed_by_gap(index);
    return values > 0 && (words == 0 || known_.count_in(row) == 0);
  }

  std::size_t first_row_with_values() const {
    std::size_t first = 0;
    while (first < rows_.size() && !is_data(first)) ++first;
    if (first == rows_.size()) return 0;
    // Lines such as "Exported,2024-01-31" look like data, but a header of known names comes after them.
    for (std::size_t row = first + 1; row < std::min(first + most_title_rows, rows_.size() - 1); ++row) {
      if (known_.count_in(rows_[row]) >= 2 && !is_data(row) && is_data(row + 1) && !ragged_ && rows_[row] != rows_[0])
        return row + 1;
    }
    // Rows of another width, or of words that come again, lead up to it only as data. Empty rows are data if kept.
    const auto leads_up = [&](std::size_t row) {
      const Cells& cells = rows_[row];
      if (cells.empty())
        return std::all_of(rows_.begin(), rows_.begin() + row, [](const Cells& above) { return above.empty(); });
      if (ragged_ || followed_by_gap(row) || known_.count_in(cells) > 0) return false;
      return cells.size() == width_ ? recurs(row)
                                    : separator_ != blanks && cells.size() > 1 && looks_like_value(cells.back());
    };
    while (first > 0 && leads_up(first - 1)) --first;
    return first;
  }

  bool is_units(const Cells& row) const {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool measured = column < holds_values_.size() && holds_values_[column];
      if (!is_bracketed(row[column]) && row[column].size() > (measured && width_ > 1 ? 14 : 0) && row[column] != "-")
        return false;
    }
    return !row.empty();
  }

  /// The row with the most known names, or else the fullest that is as wide as the table.
  std::optional<std::size_t> header_above(std::size_t first_row) const {
    std::optional<std::size_t> best;
    std::pair<std::size_t, std::size_t> most{0, 0};
    for (std::size_t row = 0; row < first_row; ++row) {
      const std::vector<std::string> names = names_in(rows_[row]);
      const std::size_t known = known_.count_in(rows_[row]), count = filled(rows_[row]);
      const bool as_wide = names.size() == width_ && (count >= 2 || width_ == 1 || rows_[row][0].empty());
      const bool prose = separator_ == blanks && followed_by_gap(row);
      if (count == 0 || (known < std::min<std::size_t>(2, width_) && !(as_wide && (known > 0 || !prose)))) continue;
      const std::pair rank{known, count};
      if (rank > most || (rank == most && !is_units(rows_[row]))) best = row, most = rank;
    }
    return best;
  }

  std::optional<std::size_t> header_among_words() const {
    // Whatever stands above a row of known words is a title, unless it has names that the data has too.
    const auto is_known_word = [&](std::string_view cell) { return cell.size() > 1 && known_.count_in({cell}) > 0; };
    for (std::size_t row = 0; row < std::min(most_title_rows, rows_.size()) && !recurs(row); ++row) {
      if (std::ranges::count_if(rows_[row], is_known_word) >= 2) return row;
    }
    const std::size_t row = after_title();
    if (row == rows_.size() || rows_[row].empty()) return std::nullopt;
    // One known word is enough, but one known letter could well be a vertex.
    const bool named = known_.count_in(rows_[row]) >= std::clamp<std::size_t>(filled(rows_[row]), 1, 3) ||
                       std::ranges::any_of(rows_[row], is_known_word);
    if (named && !recurs(row)) return row;
    return std::nullopt;
  }

  /// In a table of words, a title is a row of another width with a gap beneath it, or one that fills a single cell.
  std::size_t after_title() const {
    std::size_t row = 0;
    const auto is_title = [&] {
      if (ragged_ || width_ < 2) return false;
      const bool odd = filled(rows_[row]) == 1 || rows_[row].size() != width_;
      return (odd && followed_by_gap(row)) || ((odd || followed_by_gap(row)) && known_.count_in(rows_[row + 1]) >= 2);
    };
    while (row + 1 < rows_.size() && is_title()) ++row;
    return row;
  }

  /// Between blanks, a unit in brackets belongs to the name before it.
  std::vector<std::string> names_in(const Cells& row) const {
    std::vector<std::string> names;
    for (const std::string_view cell : row) {
      if (separator_ == blanks && is_bracketed(cell) && !names.empty()) {
        names.back().append(" ").append(cell);
      } else {
        names.emplace_back(cell);
      }
    }
    return names;
  }

  /// NumPy and gnuplot write the header as a comment.
  void take_commented_header(Layout& layout) const {
    std::string line(grid_.last_leading_comment);
    line.erase(0, line.find_first_not_of("#%/"));
    const Grid comment = split(line, {separator_});
    if (ragged_ || layout.first_row > 0 || comment.size() != 1) return;
    const std::vector<std::string> names = names_in(comment.row(0));
    if (names.size() != width_ || known_.count_in(comment.row(0)) < std::min<std::size_t>(2, width_)) return;
    layout.header = names;
    layout.header_line = grid_.last_leading_comment_line;
  }

  const Grid& grid_;
  char separator_;
  bool ragged_;
  KnownNames known_;
  std::vector<Cells> rows_;
  std::size_t width_;
  std::vector<bool> holds_values_;
};

}  // namespace

char find_separator(std::string_view text, const TableOptions& options) {
  if (options.plain_csv) return ',';
  // Enough for the sample's rows, and at least two lines however long they are.
  std::size_t end = 0;
  for (std::size_t rows = 0; end < text.size() && rows < sample_rows && (end < sample_bytes || rows < 2);) {
    if (text[end] != '#' && text[end] != '%' && text[end] != '\n' && text[end] != '\r') ++rows;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    ++end;
  }
  const std::string sample(text.substr(0, end));
  const KnownNames known(options);
  char best = options.ragged ? blanks : '\t';
  Fit best_fit;
  for (const char separator : {'\t', ';', '|', ',', blanks}) {
    if (separator != blanks && separator != ';' && sample.find(separator) == std::string::npos) continue;
    const Fit fit = fit_of(sample, separator, options, known);
    // Names have blanks in them too, so blanks displace another separator only by giving rows of pure numbers.
    const bool doubtful =
        separator == blanks && best_fit.rows > fit.rows / 2 && fit.pure_rows < fit.rows / 2 && !fit.header;
    if (fit.score() > best_fit.score() && !doubtful) best = separator, best_fit = fit;
  }
  return best;
}

Layout find_layout(const Grid& grid, char separator, const TableOptions& options) {
  if (options.plain_csv && grid.size() > 0) {
    const Cells names = grid.row(0);
    return {{names.begin(), names.end()}, grid.rows[0].line, 1, names.size()};
  }
  return Survey(grid, separator, options).layout();
}

}  // namespace weft::table
