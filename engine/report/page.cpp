#include "engine/report/page.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <mustache.hpp>

#include "engine/report/history.hpp"
#include "engine/report/summary.hpp"
#include "weft/error.hpp"
#include "weft/support/strings.hpp"
#include "weft/support/table.hpp"

namespace weft::engine {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;
using Rows = std::vector<std::vector<std::string>>;

constexpr const char* page_template =
#include "page.html.inc"
    ;

constexpr std::size_t most_rows = 200, most_columns = 40;
/// A figure wider than this gets a row of the page to itself.
constexpr double column_width = 680;

/// The first row is the header. Columns of numbers are set flush right.
Data table_of(const Rows& rows) {
  std::vector<bool> numeric(rows[0].size(), true);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < numeric.size(); ++column) {
      if (!rows[row][column].empty() && !parse_number(rows[row][column])) numeric[column] = false;
    }
  }
  const auto cells_of = [&](const std::vector<std::string>& row) {
    List cells;
    for (std::size_t i = 0; i < row.size(); ++i)
      cells.emplace_back(Object{{"text", row[i]}, {"numeric", Data(static_cast<bool>(numeric[i]))}});
    return cells;
  };
  List body;
  for (std::size_t row = 1; row < rows.size(); ++row) body.emplace_back(Object{{"cells", cells_of(rows[row])}});
  return Object{{"header", cells_of(rows[0])}, {"rows", body}};
}

/// Long fractions are rounded; anything else may be a name, and stays as it is.
std::string shortened(std::string_view cell) {
  const std::optional<double> number = parse_number(cell);
  return number && cell.size() > 8 && cell.find('.') != std::string_view::npos ? rounded_number(*number, 5)
                                                                               : std::string(cell);
}

Object csv_figure(const Figure& figure) {
  const Table table = parse_table(figure.bytes, figure.title, {.ragged = true, .plain_csv = true});
  const std::size_t columns = std::min(std::max(table.columns(), table.header().size()), most_columns);
  Rows rows{table.header()};
  rows[0].resize(columns);
  for (std::size_t row = 0; row < std::min(table.rows(), most_rows); ++row) {
    rows.emplace_back();
    for (std::size_t column = 0; column < columns; ++column) rows.back().push_back(shortened(table.text(row, column)));
  }
  Object data{{"table", table_of(rows)}, {"wide", Data(columns > 6)}};
  if (table.rows() > most_rows || table.columns() > most_columns) {
    data["remark"] = text("The first ", rows.size() - 1, " of ", table.rows(), " rows and ", columns, " of ",
                          table.columns(), " columns.");
  }
  return data;
}

bool is_wide(std::string_view svg) {
  constexpr std::string_view attribute = " width=\"";
  const std::size_t found = svg.substr(0, 400).find(attribute);
  double width = 0;
  if (found != std::string_view::npos)
    std::from_chars(svg.data() + found + attribute.size(), svg.data() + svg.size(), width);
  return width > column_width;
}

/// As an image, a figure can neither run a script nor load anything.
Object image_figure(const Figure& figure) {
  const bool png = figure.media_type == "image/png";
  return {{"source", data_uri(png ? "image/png" : "image/svg+xml", figure.bytes)},
          {"wide", Data(!png && is_wide(figure.bytes))}};
}

void add_figures(const std::vector<Figure>& figures, List& list) {
  for (const Figure& figure : figures) {
    Object data;
    try {
      data = figure.media_type == "text/csv" ? csv_figure(figure) : image_figure(figure);
    } catch (const InputError& error) {
      // One plugin's broken table should not cost a finished run its report.
      data["remark"] = std::string(error.what());
    }
    data["title"] = figure.title;
    list.emplace_back(data);
  }
}

std::size_t position_in(std::vector<std::string>& names, const std::string& name) {
  const std::size_t position = std::ranges::find(names, name) - names.begin();
  if (position == names.size()) names.push_back(name);
  return position;
}

/// Plain names and those of the test split become cards. Names such as "markov/accuracy" make a table, with a row for
/// each first part and a column for each last part.
void add_metrics(const Outcome& outcome, Object& page, List& figures) {
  List cards;
  std::vector<std::string> groups, quantities;
  std::map<std::pair<std::size_t, std::size_t>, double> values;
  for (const auto& [name, value] : outcome.metrics) {
    const std::size_t slash = name.rfind('/');
    if (slash == std::string::npos || name.starts_with("test/"))
      cards.emplace_back(Object{{"name", name}, {"value", rounded_number(value)}});
    if (slash == std::string::npos) continue;
    values[{position_in(groups, name.substr(0, slash)), position_in(quantities, name.substr(slash + 1))}] = value;
  }
  page["cards"] = cards;
  if (groups.empty() || groups == std::vector<std::string>{"test"}) return;
  Rows rows{{""}};
  rows[0].insert(rows[0].end(), quantities.begin(), quantities.end());
  for (const std::string& group : groups) rows.emplace_back(rows[0].size()).front() = group;
  for (const auto& [place, value] : values) rows[place.first + 1][place.second + 1] = rounded_number(value);
  figures.emplace_back(Object{{"title", "Metrics"}, {"table", table_of(rows)}, {"wide", Data(quantities.size() > 5)}});
}

/// A link that can only mean the file beside the report, whatever its name.
std::string link_to(const std::string& file) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string link = "./";
  for (const unsigned char byte : file) {
    const bool plain =
        byte < 0x80 && (std::isalnum(byte) != 0 || byte == '.' || byte == '/' || byte == '_' || byte == '-');
    link += plain ? std::string(1, static_cast<char>(byte)) : std::string{'%', digits[byte / 16], digits[byte % 16]};
  }
  return link;
}

List files_of(const Outcome& outcome) {
  std::vector<std::string> names = outcome.files;
  for (const char* name : {"summary.json", "history.csv", "pipeline.json"}) position_in(names, name);
  List files;
  for (const std::string& name : names) files.emplace_back(Object{{"name", name}, {"link", link_to(name)}});
  return files;
}

std::string duration_text(double seconds) {
  if (seconds < 1) return rounded_number(1000 * seconds, 2) + " ms";
  return seconds < 120 ? rounded_number(seconds, 3) + " s" : rounded_number(seconds / 60, 3) + " min";
}

std::string facts_of(const Outcome& outcome) {
  return text(duration_text(outcome.seconds), " on ", outcome.threads, outcome.threads == 1 ? " thread" : " threads",
              " · seed ", outcome.seed, outcome.weight_count > 0 ? text(" · ", outcome.weight_count, " weights") : "");
}

}  // namespace

std::string report_page(const Outcome& outcome) {
  Object page{{"pipeline", outcome.pipeline},
              {"status", outcome.status},
              {"facts", facts_of(outcome)},
              {"files", files_of(outcome)}};
  if (!outcome.description.empty()) page["description"] = outcome.description;
  if (!outcome.error.empty()) page["error"] = outcome.error;
  if (!outcome.pipeline_svg.empty()) page["graph"] = data_uri("image/svg+xml", outcome.pipeline_svg);

  List notices, vars, figures;
  for (const bool warning : {true, false}) {
    for (const Notice& notice : outcome.notices) {
      if (notice.warning != warning) continue;
      notices.emplace_back(
          Object{{"kind", warning ? "warning" : "note"}, {"node", notice.node}, {"message", notice.message}});
    }
  }
  for (const auto& [name, value] : outcome.vars) vars.emplace_back(Object{{"name", name}, {"value", var_text(value)}});
  add_metrics(outcome, page, figures);
  add_figures(outcome.figures, figures);
  add_figures(history_figures(outcome.histories), figures);
  page["notices"] = notices;
  page["vars"] = vars;
  page["figures"] = figures;

  kainjow::mustache::mustache renderer(page_template);
  renderer.set_custom_escape([](const std::string& value) { return escape_markup(value); });
  return renderer.render(page);
}

}  // namespace weft::engine
